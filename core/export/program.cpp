#include "core/export/program.hpp"

#include <array>
#include <format>
#include <map>
#include <regex>

#include "core/export/opencv_calls.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

#include "export_programs.inc"

struct Dialect {
  std::string_view program;
  /// What parts one definition from the next.
  std::string_view gap;
  std::string_view header;
  std::format_string<std::string, const std::string&, std::string> assignment;
  std::format_string<std::string> comment;
  std::format_string<std::string> footer;
};

constexpr std::array kDialects{
    Dialect{kPythonProgram, "\n\n\n", "def process(source: Image) -> Image:\n", "    {} = {}({})\n",
            "    # {}\n", "    return {}"},
    Dialect{kCppProgram, "\n\n", "Image process(const Image& source) {\n",
            "  const Image {} = {}({});\n", "  // {}\n", "  return {};\n}}"}};

/// The ending keeps it apart from the language's words and the program's functions.
std::string variableFor(const Recipe& recipe, const Port& port) {
  const Port& origin = recipe.resolve(port);
  if (origin.isSource()) return "source";
  const bool plain = std::isalpha(origin.stage.front()) != 0 &&
                     origin.stage.find_first_of("-_") == std::string::npos;
  return plain ? origin.stage + "_out"
               : std::format("stage_{}_out", recipe.indexOf(origin.stage) + 1);
}

std::string processFor(const Recipe& recipe, const Port& port, const Dialect& dialect,
                       const RunResult& run) {
  std::map<int, OpenCvCall> calls;
  for (std::vector<Port> needed{port}; !needed.empty();) {
    const int index = recipe.indexOf(recipe.resolve(needed.back()).stage);
    needed.pop_back();
    if (index < 0 || calls.contains(index)) continue;
    const OpenCvCall& call = calls[index] = callFor(
        recipe, {recipe.stages[index].id}, run.stages.empty() ? nullptr : run.stages[index].get());
    needed.insert(needed.end(), call.images.begin(), call.images.end());
  }
  std::string text(dialect.header);
  for (const auto& [index, call] : calls) {
    const auto variable = [&](const Port& image) { return variableFor(recipe, image); };
    auto arguments = call.images | std::views::transform(variable) | std::ranges::to<std::vector>();
    arguments.append_range(call.arguments);
    if (call.frozen)
      text +=
          std::format(dialect.comment, std::string("Frozen: Limen chose these values for one "
                                                   "image, and would choose anew for another."));
    text += std::format(dialect.assignment, variableFor(recipe, {recipe.stages[index].id}),
                        call.function, joined(arguments, ", "));
  }
  return text + std::format(dialect.footer, variableFor(recipe, port));
}

struct Definition {
  std::string text;
  /// Empty if it is not a function.
  std::string name;
  bool needed;
};

std::vector<Definition> definitionsOf(const Dialect& dialect) {
  static const std::regex kFunction(R"((^|\n)[A-Za-z][\w:<>]* (\w+)\()");
  std::vector<Definition> all;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos;
       start = end + dialect.gap.size()) {
    end = dialect.program.find(dialect.gap, start);
    const std::string text(dialect.program.substr(start, end - start));
    std::smatch found;
    const std::string name = std::regex_search(text, found, kFunction) ? found.str(2) : "";
    all.push_back({text, name, name.empty() || name == "main"});
  }
  return all;
}

}  // namespace

std::string programFor(const Recipe& recipe, const Port& port, Language language,
                       const RunResult& run) {
  recipe.check();
  const Dialect& dialect = kDialects.at(static_cast<std::size_t>(language));
  std::vector<Definition> definitions = definitionsOf(dialect);
  std::ranges::find(definitions, "process", &Definition::name)->text =
      processFor(recipe, port, dialect, run);
  std::string program;
  for (std::size_t known = 1; known != program.size();) {
    known = program.size();
    std::vector<std::string_view> parts;
    for (Definition& each : definitions) {
      each.needed = each.needed ||
                    std::regex_search(program, std::regex(std::format(R"([ (]{}\()", each.name)));
      if (each.needed) parts.emplace_back(each.text);
    }
    program = joined(parts, dialect.gap);
  }
  return program;
}

}  // namespace limen
