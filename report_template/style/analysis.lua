-- A pandoc filter that puts the student's analysis.md in place of the block of class "analysis".
--
-- Markdown takes much of what a programmer types for markup, and drops it. So each such piece is
-- swapped for one private character while the file is parsed, and swapped back afterwards. The
-- file is parsed alone, so that nothing left open in it can swallow the chapters that follow.

local FORMAT = 'markdown+east_asian_line_breaks-raw_tex-latex_macros-raw_attribute-citations'
  .. '-superscript-subscript-pandoc_title_block-blank_before_header'
local FIRST_STAND_IN = 0x100000
local STAND_IN = '\244[\128-\143][\128-\191][\128-\191]'

local stand_ins, pieces, is_html, count = {}, {}, {}, 0

local function hide(piece)
  if not stand_ins[piece] then
    count = count + 1
    stand_ins[piece] = utf8.char(FIRST_STAND_IN + count)
    pieces[stand_ins[piece]] = piece
  end
  return stand_ins[piece]
end

local function hide_marks(text) return (text:gsub('[\\_*%-]', hide)) end

local function hide_html(piece)
  is_html[hide(piece)] = true
  return hide(piece)
end

local function restored(text) return (text:gsub(STAND_IN, pieces)) end

-- Pictures, line breaks and styles are the HTML that Word can show too. Any other < is text, unless
-- it opens a comment or an address.
local function hide_angles(text)
  text = text:gsub('<[Ii][Mm][Gg]%s[^<>]*[Ss][Rr][Cc]%s*=[^<>]*>', hide_html):gsub('<br ?/?>', hide_html)
  for tag in ('b i u em strong sub sup code'):gmatch('%a+') do
    text = text:gsub('<' .. tag .. '>[^<>\n' .. '\244]+</' .. tag .. '>', hide_html)
  end
  return (text:gsub('()<', function(at)
    local is_markup = text:find('^<!%-%-', at) or text:find('^<https?://[^%s<>]+>', at)
      or text:sub(at - 2, at - 1) == ']('
    return not is_markup and hide('<')
  end))
end

local function hide_code(text)
  for _, pattern in ipairs {
    '%f[%w]%a:\\%S*[%w\\]', '%f[\\]\\\\%w%S*[%w\\]', '%w\\%.%w', -- C:\_build, \\server, me\.cache
    '%f[%w_]__%l[%w_]*', -- __shared__
    '%f[%S]%-%-%a', '%w%-%-%f[^%w%->]', -- --solutions, i--
    '%d%*%*%d', -- 2**10
  } do
    text = text:gsub(pattern, hide_marks)
  end
  text = text:gsub('([%w%)%]])%*%f[%w%(]', '%1' .. hide('*')) -- x*y
  return (text:gsub('(%w)%[%f[^%[^]', '%1' .. hide('['))) -- table[i](x)
end

-- "[1]: Harris, 2007" would be taken for the address of a link, and a note is shown only if cited.
local function hide_definitions(text)
  return (text:gsub('%f[^\n%z]( *)(%b[]):([^\n]*)', function(indent, label, rest)
    local _, uses = text:gsub(label:gsub('%p', '%%%0'), '')
    local is_address = rest:gsub('%s+".*"%s*$', ''):find('^%s*%S*[/.]%S+%s*$')
    if uses > 1 and (label:find('^%[^') or is_address) then return nil end
    return indent .. hide('[') .. label:sub(2) .. ':' .. rest
  end))
end

-- A table drops the cells that lie past its last column, as in a row that holds |x|.
local function hide_spare_bars(text)
  local columns
  return (text:gsub('([^\n]*)\n', function(line)
    if line:find('^[%s|:+-]+$') and line:find('|') and line:find('%-') then
      columns = select(2, line:gsub('%-+', ''))
    elseif columns and line:find('|') then
      local left = columns - 1
      line = line:gsub('`[^`]*`', function(code) return (code:gsub('|', hide)) end):gsub('\\|', '\\' .. hide('|'))
      return line:gsub('()|', function(at)
        if line:sub(1, at - 1):find('^%s*$') or line:find('^%s*$', at + 1) then return nil end
        left = left - 1
        return left < 0 and hide('|')
      end) .. '\n'
    else
      columns = nil
    end
  end))
end

local function insert_analysis(document)
  local file = assert(io.open(os.getenv('HISTEQ_ANALYSIS')))
  local text = file:read('a') .. '\n'
  file:close()
  -- Only a block at the very top is the title's. Further down, the same lines are text.
  local title, body = text:match('^%s*(%-%-%- *\n[^\n].-\n%-%-%- *\n)(.*)')
  for key, value in pairs(pandoc.read(hide_angles(title or ''), FORMAT).meta) do
    document.meta[key] = value
  end
  body = hide_spare_bars(hide_definitions(hide_code(hide_angles(body or text))))
  local blocks = pandoc.read(body, FORMAT .. '-yaml_metadata_block').blocks
  document.blocks = pandoc.walk_block(pandoc.Div(document.blocks), {
    Div = function(div) return div.classes:includes('analysis') and blocks or nil end,
  }).content
  return document
end

local function restore_word(word)
  if not word.text:find(STAND_IN) then return nil end
  local inlines = {}
  for before, stand_in in (word.text .. hide('')):gmatch('(.-)(' .. STAND_IN .. ')') do
    if is_html[stand_in] then
      -- Between two letters, since pandoc drops a break that stands alone.
      local parsed = pandoc.read('x' .. pieces[stand_in] .. 'x', 'html').blocks[1].content
      table.insert(inlines, pandoc.Str(before))
      for i = 2, #parsed - 1 do table.insert(inlines, parsed[i]) end
    else
      table.insert(inlines, pandoc.Str(before .. restored(stand_in)))
    end
  end
  return inlines
end

local function restore(...)
  local fields = { ... }
  return function(element)
    for _, field in ipairs(fields) do element[field] = restored(element[field]) end
    return element
  end
end

-- The stars of "float *in, float *out" are no emphasis.
local function restore_pointers(emphasis)
  local last = emphasis.content[#emphasis.content]
  if not last or (last.t ~= 'Space' and last.t ~= 'SoftBreak') then return nil end
  return { pandoc.Str('*'), pandoc.Span(emphasis.content), pandoc.Str('*') }
end

-- All that is left raw is comments.
local function drop() return {} end

return {
  { Pandoc = insert_analysis },
  {
    Str = restore_word, Emph = restore_pointers, RawBlock = drop, RawInline = drop,
    Code = restore('text'), CodeBlock = restore('text'), Math = restore('text'),
    Link = restore('target', 'title'), Image = restore('src', 'title'),
  },
}
