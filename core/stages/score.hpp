#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Score {
  static void declare(Declaration<Score>& stage) {
    stage.is({.name = "score",
              .title = "Score",
              .help = "Compares a result with a reference: a mask or a label image that shows what "
                      "is right. For a page, black is the foreground of both.",
              .inputs = {{"result", {Kind::Mask, Kind::Labels, Kind::Page}}},
              .outputs = {{"errors", Kind::Agreement,
                           "255 where both have foreground, 170 (orange) where only the result "
                           "has, and 85 (blue) where it misses some."}},
              .figures = {
                  {"dice",
                   "twice the shared pixels over the sum of both foregrounds; also called the "
                   "F-measure."},
                  {"precision", "the share of the result's foreground that is right."},
                  {"recall", "the share of the reference's foreground that was found."},
                  {"object_f1",
                   "as dice, for objects. Two match if they share more than half of their union."},
                  {"expected", "the number of objects in the reference."}}});
  }

  static void run(StageRun& run) {
    Backend& backend = run.backend;
    const Value& result = *run.inputs[0];
    const Foreground side = result.kind == Kind::Page ? Foreground::Dark : Foreground::Bright;
    const Image found = backend.mask(run.mask(), 0, side);
    if (!run.reference) {
      run.deliver(found);
      run.result.notices.push_back(
          {"There is no reference to score against. Open one in the studio, or give --reference."});
      return;
    }
    const Image reference =
        backend.filters().crop(backend.gray(backend.upload(run.reference), {}),
                               {result.origin.x, result.origin.y, found.width, found.height});
    const Image expected = backend.mask(reference, 0, side);
    const Image errors = backend.shapes().compare(found, expected);
    run.deliver(errors);

    const auto piecesOf = [&](const Image& mask) {
      return backend.label(mask, Connectivity::Eight).labels;
    };
    const Image labels = result.kind == Kind::Labels ? result.image : piecesOf(found);
    Matching objects{};
    if (side == Foreground::Bright) objects = backend.shapes().match(labels, reference);
    // A reference with only one label is a mask.
    if (objects.expected <= 1) objects = backend.shapes().match(labels, piecesOf(expected));
    const std::vector<std::uint64_t> pixels = backend.histogram(errors).counts;
    // Where there is nothing to find and nothing was found, all is right.
    const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
      return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
    };
    run.result.figures = {
        {"dice", ratio(2 * pixels[kBoth], 2 * pixels[kBoth] + pixels[kExtra] + pixels[kMissed])},
        {"precision", ratio(pixels[kBoth], pixels[kBoth] + pixels[kExtra])},
        {"recall", ratio(pixels[kBoth], pixels[kBoth] + pixels[kMissed])},
        {"object_f1", ratio(2ULL * objects.matched, 0ULL + objects.found + objects.expected)},
        {"expected", static_cast<double>(objects.expected)}};
  }
};

}  // namespace limen::stages
