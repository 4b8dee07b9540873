#include "runner/report/tags.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "common/base/errors.hpp"

namespace histeq::report {
namespace {

bool is_utf8(const std::string& text) try {
  return fs::path(text).u32string().find(U'\0') == std::u32string::npos;
} catch (const fs::filesystem_error&) {
  return false;
}

class Parser {
 public:
  explicit Parser(const fs::path& path) : origin_(display(path)), text_(read_text(path)) {}

  std::vector<Node> parse() {
    std::vector<Node> nodes;
    if (const Node stop = read_until_stop(nodes); !stop.words.empty())
      throw InputError("{}: this {{{{{}}}}} closes nothing", stop.text, stop.words[0]);
    return nodes;
  }

 private:
  // Returns the `else` or `end` that it stopped at, or nothing at the end of the file.
  Node read_until_stop(std::vector<Node>& nodes) {
    static const std::set<std::string> blocks{"if", "each", "figure", "panels", "table"};
    while (true) {
      const std::size_t open = std::min(text_.find("{{", at_), text_.size());
      nodes.push_back({text_.substr(at_, open - at_)});
      if (open == text_.size()) return {};
      Node tag = read_tag(open);
      const std::string name = tag.words[0];
      const bool is_stop = name == "else" || name == "end";
      // A line that only opens or closes a block leaves no blank line behind.
      if ((is_stop || blocks.contains(name)) && (open == 0 || text_[open - 1] == '\n') &&
          text_[at_] == '\n')
        ++at_;
      if (is_stop) return tag;
      if (blocks.contains(name)) {
        Node stop = read_until_stop(tag.body);
        if (name == "if" && !stop.words.empty() && stop.words[0] == "else")
          stop = read_until_stop(tag.otherwise);
        if (stop.words.empty() || stop.words[0] != "end")
          throw InputError("{}: this {{{{{}}}}} has no {{{{end}}}}", tag.text, name);
      }
      nodes.push_back(std::move(tag));
    }
  }

  Node read_tag(std::size_t open) {
    const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, open), '\n');
    Node tag{fmt::format("{}:{}", origin_, line)};
    const std::size_t close = text_.find("}}", open);
    std::istringstream inside(close == text_.npos ? "" : text_.substr(open + 2, close - open - 2));
    tag.words.assign(std::istream_iterator<std::string>(inside), {});
    if (tag.words.empty()) throw InputError("{}: this tag is empty, or is not closed", tag.text);
    at_ = close + 2;
    return tag;
  }

  std::string origin_;
  std::string text_;
  std::size_t at_ = 0;
};

}  // namespace

std::string read_text(const fs::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (!is_utf8(text)) throw InputError("{} must be saved as UTF-8", display(path));
  std::erase(text, '\r');
  return text;
}

std::vector<Node> read_tags(const fs::path& path) { return Parser(path).parse(); }

}  // namespace histeq::report
