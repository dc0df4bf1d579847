#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace limen::testing {

/// Gives bytes to the parser that the first of them picks. It may refuse them with a message, and
/// anything else that goes wrong is thrown.
void feedParser(std::string_view bytes);

/// One valid input for each way into each parser.
std::vector<std::string> parserSeeds();

}  // namespace limen::testing
