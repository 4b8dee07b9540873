#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "common/simulator/ptx/syntax.hpp"
#include "common/simulator/ptx/tokens.hpp"

namespace histeq::simulator::ptx {
namespace {

constexpr unsigned kDeepestNesting = 8;
constexpr std::uint64_t kMostElements = std::uint64_t{1} << 31;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_space(std::string_view word) {
  return is_one_of(word, {".reg", ".param", ".local", ".shared", ".const", ".global"}) ||
         word.starts_with(".reg.");
}

// Follows .loc directives to the line of the user's that each instruction comes from.
class SourceLines {
 public:
  using Position = std::array<std::uint64_t, 3>;  // File, line and column.

  // The .file directives come last, but are needed first.
  explicit SourceLines(std::string_view text) {
    for (std::size_t at = text.find(".file"); at != std::string_view::npos;
         at = text.find(".file", at + 1)) {
      if (at > 0 && text[at - 1] != '\t' && text[at - 1] != '\n') continue;
      Tokens tokens(text.substr(at));
      tokens.take();
      const std::uint64_t number = tokens.take_integer();
      const std::string_view quoted = tokens.take();
      const std::string path = unescape(quoted.substr(1, quoted.size() - 2));
      if (is_users_file(path)) own_files_[number] = path;
    }
  }

  std::uint16_t locate(Position position, std::optional<Position> caller,
                       std::vector<Place>& places) {
    std::uint16_t index = caller ? located_[*caller] : 0;
    const auto file = own_files_.find(position[0]);
    if (file != own_files_.end() && position[1] != 0 &&
        places.size() < std::numeric_limits<std::uint16_t>::max()) {
      const Place place{file->second, static_cast<unsigned>(position[1])};
      const auto [entry, is_new] = indices_.emplace(place, places.size());
      if (is_new) places.push_back(place);
      index = entry->second;
    }
    return located_[position] = index;
  }

 private:
  // Bytes outside ASCII are written as three octal digits.
  static std::string unescape(std::string_view text) {
    std::string path;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool is_octal = text[i] == '\\' && i + 3 < text.size();
      path += is_octal ? static_cast<char>((text[i + 1] & 7) << 6 | (text[i + 2] & 7) << 3 |
                                           (text[i + 3] & 7))
                       : text[i];
      if (is_octal) i += 3;
    }
    return path;
  }

  std::map<std::uint64_t, std::string> own_files_;
  std::map<Position, std::uint16_t> located_;
  std::map<Place, std::uint16_t> indices_;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text), lines_(text) {}

  Module module() {
    while (!tokens_.at_end()) {
      const std::string_view word = tokens_.peek();
      if (is_space(word)) {
        declarations(module_.variables);
      } else if (tokens_.accept(".entry") || tokens_.accept(".func")) {
        Function parsed = function();
        if (!parsed.scopes.empty()) module_.functions[parsed.name] = std::move(parsed);
      } else if (tokens_.accept(".section")) {
        skip_past("}");
      } else if (tokens_.accept(".pragma")) {
        skip_past(";");
      } else if (is_one_of(word, {".version", ".target", ".address_size", ".file"})) {
        tokens_.take();
        if (word == ".file") tokens_.take();
        for (tokens_.take(); tokens_.accept(",");) tokens_.take();
      } else if (is_one_of(word, {".visible", ".extern", ".weak", ".common"})) {
        tokens_.take();
      } else {
        tokens_.fail("a declaration");
      }
    }
    return std::move(module_);
  }

 private:
  void skip_past(std::string_view token) {
    while (tokens_.take() != token) {
    }
  }

  Variable variable_type() {
    Variable variable;
    const std::string_view space = tokens_.take_word().substr(1);
    variable.space = space.substr(0, space.find('.'));
    variable.is_predicate = space.ends_with(".pred") || tokens_.peek() == ".pred";
    std::size_t vector = 1;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take();
      if (word == ".align") variable.alignment = tokens_.take_integer();
      if (word == ".attribute") skip_past(")");
      if (word == ".v2" || word == ".v4") vector = word[2] - '0';
      if (word.ends_with("16")) variable.element_bytes = 2;
      if (word.ends_with("32")) variable.element_bytes = 4;
      if (word.ends_with("64")) variable.element_bytes = 8;
    }
    variable.element_bytes *= vector;
    if (!std::has_single_bit(variable.alignment) || variable.alignment > kMostElements)
      tokens_.fail("an alignment");
    variable.alignment = std::max(variable.alignment, variable.element_bytes);
    return variable;
  }

  Variable named(Variable variable) {
    variable.name = tokens_.take_word();
    variable.is_family = tokens_.accept("<");
    if (variable.is_family) skip_past(">");
    while (tokens_.accept("[")) {
      const std::uint64_t length = tokens_.peek() == "]" ? 0 : tokens_.take_integer();
      if (length > kMostElements || length * variable.elements > kMostElements)
        tokens_.fail("a smaller size");
      variable.elements *= length;
      tokens_.expect("]");
    }
    if (tokens_.accept("=")) {
      const Operand value = operand();
      variable.initial = value.form == Operand::Form::group ? value.parts : std::vector{value};
    }
    return variable;
  }

  void declarations(std::vector<Variable>& variables) {
    const Variable type = variable_type();
    do {
      variables.push_back(named(type));
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  std::vector<Variable> parameter_list() {
    std::vector<Variable> parameters;
    if (!tokens_.accept("(")) return parameters;
    while (!tokens_.accept(")")) {
      parameters.push_back(named(variable_type()));
      tokens_.accept(",");
    }
    return parameters;
  }

  Function function() {
    Function function;
    function.results = parameter_list();
    function.name = tokens_.take_word();
    function.parameters = parameter_list();
    while (!tokens_.accept("{")) {
      const std::string_view word = tokens_.take();
      if (word == ";") return function;
      if (word != ".maxntid") continue;
      function.most_threads = tokens_.take_integer();
      while (tokens_.accept(",")) function.most_threads *= tokens_.take_integer();
    }
    body(function);
    return function;
  }

  void body(Function& function) {
    function.scopes.emplace_back();
    place_ = 0;
    for (std::size_t scope = 0;;) {
      if (tokens_.accept("{")) {
        function.scopes.push_back({scope, {}, {}});
        scope = function.scopes.size() - 1;
      } else if (tokens_.accept("}")) {
        if (scope == 0) return;
        scope = function.scopes[scope].parent;
      } else if (is_space(tokens_.peek())) {
        declarations(function.scopes[scope].variables);
      } else if (tokens_.accept(".loc")) {
        location();
      } else if (tokens_.accept(".pragma") || tokens_.accept(".callprototype")) {
        skip_past(";");
      } else if (!tokens_.accept(";")) {
        statement(function, scope);
      }
    }
  }

  void location() {
    const auto position = [&] {
      return SourceLines::Position{tokens_.take_integer(), tokens_.take_integer(),
                                   tokens_.take_integer()};
    };
    const SourceLines::Position here = position();
    std::optional<SourceLines::Position> caller;
    if (tokens_.accept(",")) {
      skip_past("inlined_at");
      caller = position();
    }
    // Line 0 marks code that the compiler merged or moved: the line before is the best guess.
    const std::uint16_t place = lines_.locate(here, caller, module_.places);
    if (place != 0 || here[1] != 0) place_ = place;
  }

  void statement(Function& function, std::size_t scope) {
    Statement statement{.scope = scope, .place = place_};
    if (tokens_.accept("@")) statement.guard = operand();
    statement.opcode = tokens_.take_word();
    if (tokens_.accept(":")) {
      function.scopes[scope].labels[statement.opcode] = function.statements.size();
      return;
    }
    statement.operands = operands(";", 0);
    function.statements.push_back(std::move(statement));
  }

  std::vector<Operand> operands(std::string_view end, unsigned depth) {
    std::vector<Operand> list;
    if (tokens_.accept(end)) return list;
    do {
      list.push_back(operand(depth));
      if (tokens_.accept("|")) list.back() = group({list.back(), operand(depth)});
    } while (tokens_.accept(","));
    tokens_.expect(end);
    return list;
  }

  Operand operand(unsigned depth = 0) {
    if (depth > kDeepestNesting) tokens_.fail("an operand");
    if (tokens_.accept("{")) return group(operands("}", depth + 1));
    if (tokens_.accept("(")) return group(operands(")", depth + 1));
    if (tokens_.accept("["))
      return {.form = Operand::Form::address, .parts = operands("]", depth + 1)};
    if (tokens_.peek() == "-" ||
        (!tokens_.at_end() && std::isdigit(static_cast<unsigned char>(tokens_.peek()[0])) != 0))
      return number();

    Operand named{.form = Operand::Form::name, .negated = tokens_.accept("!")};
    named.name = tokens_.take_word();
    if (named.name == "generic" && tokens_.accept("(")) {
      named.name = tokens_.take_word();
      tokens_.expect(")");
    }
    if (tokens_.accept("+") || tokens_.peek() == "-") named.value = number().value;
    return named;
  }

  Operand number() {
    const bool negative = tokens_.accept("-");
    const std::string_view text = tokens_.peek();
    if (text.find('.') != std::string_view::npos) {
      const double value = std::strtod(std::string(tokens_.take()).c_str(), nullptr);
      return {.form = Operand::Form::f64,
              .value = std::bit_cast<std::uint64_t>(negative ? -value : value)};
    }
    const int marker = text.size() > 2 ? std::tolower(static_cast<unsigned char>(text[1])) : 0;
    const std::uint64_t value = tokens_.take_integer();
    return {.form = marker == 'f'   ? Operand::Form::f32
                    : marker == 'd' ? Operand::Form::f64
                                    : Operand::Form::integer,
            .value = negative ? -value : value};
  }

  Tokens tokens_;
  SourceLines lines_;
  Module module_;
  std::uint16_t place_ = 0;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).module(); }

}  // namespace histeq::simulator::ptx
