#pragma once

#include <string>

#include "core/stage/stage_type.hpp"

namespace limen {

/// One stage's section of the reference, in Markdown.
std::string referenceOf(const StageType& type);

/// The whole of docs/stages.md.
std::string stageReference();

}  // namespace limen
