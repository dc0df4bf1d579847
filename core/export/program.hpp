#pragma once

#include "core/engine/engine.hpp"

namespace limen {

enum class Language : std::uint8_t { Python, Cpp };

/// An OpenCV program that gives the pixels at `port`. Values that only Limen can choose are frozen
/// at those of `run`, if it has any stages. Throws UsageError for a stage that OpenCV cannot do.
std::string programFor(const Recipe& recipe, const Port& port, Language language,
                       const RunResult& run = {});

}  // namespace limen
