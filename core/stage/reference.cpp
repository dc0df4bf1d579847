#include "core/stage/reference.hpp"

#include <format>

#include "core/text.hpp"

namespace limen {

std::string referenceOf(const StageType& type) {
  std::string text = std::format("## {}\n\n{}\n\n", type.name, type.help);
  for (const InputPort& input : type.inputs) {
    const auto kinds = input.kinds | std::views::transform([](Kind kind) { return nameOf(kind); });
    text += std::format("- Input `{}`: {}.\n", input.key, joined(kinds, ", "));
  }
  for (const OutputPort& output : type.outputs) {
    text += std::format("- Output `{}` ({}): {}\n", output.key, nameOf(output.kind), output.help);
  }
  for (const ReportedFigure& figure : type.figures)
    text += std::format("- Reports `{}`: {}\n", figure.key, figure.help);
  if (!type.parameters.empty())
    text += "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : type.parameters) {
    const std::string unit = parameter.unit.empty() ? "" : std::format(" ({})", parameter.unit);
    text += std::format("| `{}` | {} | {}{} | {} |\n", parameter.key,
                        parameter.format(parameter.initial), parameter.accepted(), unit,
                        parameter.help);
  }
  return text;
}

std::string stageReference() {
  std::string text =
      "# Stages\n\n"
      "`limen stages` prints this page from the stage declarations. Every stage runs on the CPU "
      "and on\n"
      "the GPU, for uint8, uint16 and float32 images. Set a parameter with `--set "
      "STAGE.PARAMETER=VALUE`.\n";
  for (const StageType* type : stageTypes()) text += std::format("\n{}", referenceOf(*type));
  return text;
}

}  // namespace limen
