#pragma once

#include <QCoreApplication>
#include "core/explain/flood.hpp"
#include "core/view/distribution.hpp"
#include "ui/model/comparison.hpp"

namespace limen::ui {

/// An algorithm at work on the user's image, frame by frame.
struct Film {
  Q_DECLARE_TR_FUNCTIONS(Film)

 public:
  ResultKey key = 0;
  /// For an edges stage.
  std::optional<Flood> flood{};
  /// For a threshold. The levels rise through the histogram, and the last is Otsu's.
  Distribution distribution{};
  std::vector<double> levels{};

  /// The stage that an act is about: the selected one if it fits, or else the first that does.
  static const Stage* subjectOf(const Recipe& recipe, const Port& selected, Act act);
  /// For a shot of such a stage. It is `earlier` if that is still right.
  static std::shared_ptr<const Film> of(Engine& engine, const Source& source, const Shot& shot,
                                        std::shared_ptr<const Film> earlier);

  int lastFrame() const { return flood ? flood->lastWave() : static_cast<int>(levels.size()) - 1; }
  int frameOf(const Shot& shot) const {
    return shot.act == Act::Fates ? lastFrame() : std::min(shot.frame, lastFrame());
  }
  Value valueOf(const Shot& shot, Engine& engine, const Source& source) const;
  QString titleOf(const Shot& shot) const;
};

}  // namespace limen::ui
