#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/recipe/recipe.hpp"

// Changes to a recipe's structure. Each keeps inputs pointing backward, and makes the results the
// stages that nothing but a score reads.

namespace limen {

/// Adds a stage that reads `from`, and returns its id. One that gives the same kind of image goes
/// into the line; any other starts a branch. Throws UsageError if the recipe is full.
std::string addStage(Recipe& recipe, const StageType& type, const Port& from);

/// The copy reads the same inputs, and nothing reads it yet.
std::string duplicateStage(Recipe& recipe, std::string_view id);

/// Whatever read it now reads its input.
void removeStage(Recipe& recipe, std::string_view id);

/// Wires stay as they are if the new order allows. Otherwise the stage leaves its line, and joins
/// the one at its new place.
void moveStage(Recipe& recipe, std::string_view id, int index);

/// The earlier outputs that an input accepts.
std::vector<Port> possibleInputs(const Recipe& recipe, std::string_view id, std::size_t input);

/// `from` must come before the stage.
void rewire(Recipe& recipe, std::string_view id, std::size_t input, const Port& from);

/// For a notice of the stage `id`. False if the fix does not fit this recipe, or is in it already.
bool applyFix(Recipe& recipe, std::string_view id, const Fix& fix);

/// The id of the recipe's score. If it has none, one is added for the last that can be scored
/// of `preferred`, or else of the results. Throws UsageError.
std::string ensureScore(Recipe& recipe, const std::vector<std::string>& preferred = {});

/// Where the line through a port ends, following first readers.
Port endOfLine(const Recipe& recipe, Port port);

/// The first stage that reads a port, or null.
const Stage* firstReaderOf(const Recipe& recipe, const Port& port);

}  // namespace limen
