#pragma once

#include <QImage>
#include <QString>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/view/distribution.hpp"
#include "core/view/picture.hpp"
#include "ui/model/comparison.hpp"
#include "ui/model/film.hpp"

// What the engine works out for the studio. These run on the worker's thread, and share nothing
// with the window until they return.

namespace limen::ui {

/// The pictures that the viewer needs now.
struct Showing {
  struct Item {
    Shot shot;
    std::shared_ptr<Picture> picture;  ///< Null if there is a problem.
    QString problem;
  };

  Mode mode = Mode::Single;
  Size extent{1, 1};  ///< Of the source.
  std::vector<Item> items;
  /// In Difference mode, between the two items.
  std::shared_ptr<Picture> difference;
  std::uint64_t differing = 0;
  /// In Watch mode.
  std::shared_ptr<const Film> film;
  double milliseconds = 0;
  /// By stage id, for those of the document's stages that ran.
  std::map<std::string, std::vector<Figure>> figures;

  /// What stands for an item in this mode. Null if there is a problem.
  Picture* pictureOf(int item) const {
    return (mode == Mode::Difference ? difference : items[item].picture).get();
  }
  /// That picture with its overlay, if there is one.
  Pane paneOf(int item, Backend& backend, Rect clip, Placement placement,
              const Display& display) const;
  /// Throws UsageError if any item has a problem.
  void check() const;
  /// Checks, and gives all of the first item as Colours on the host.
  Image render(Backend& backend, double zoom, const Display& display) const;
};

/// Fuses whatever it can. `live` is the document's recipe.
Showing computeShowing(Engine& engine, const Source& source, Mode mode,
                       const std::vector<Shot>& shots, const Recipe& live,
                       std::shared_ptr<const Film> earlier = {});

/// Every stage, run by itself.
struct Survey {
  struct Entry {
    Value value;
    Range range;
    QImage thumbnail;
    std::shared_ptr<const StageResult> result;  ///< Null for the source and for a bypassed stage.
  };

  static constexpr Size kThumbnail{128, 96};

  /// By stage id, the source too. Stages that cannot run are missing.
  std::map<std::string, Entry, std::less<>> entries;

  /// Why a stage cannot run on this image, though it could on another.
  std::map<std::string, std::string> refusals;

  const Entry* find(std::string_view id) const;
};

/// Nothing if `interrupted` said so between two stages.
std::optional<Survey> computeSurvey(Engine& engine, const Source& source, const Recipe& recipe,
                                    const std::function<bool()>& interrupted);

/// The histogram that belongs with a selected stage.
struct HistogramSubject {
  enum class Role : std::uint8_t { Plain, Threshold, Tiles, Edges };

  Role role = Role::Plain;
  Port port;          ///< Whose values are counted.
  std::string stage;  ///< Whose levels are marked, unless it is plain.

  static HistogramSubject of(const Recipe& recipe, const Port& selected);
  bool operator==(const HistogramSubject&) const = default;
};

struct Inspection {
  HistogramSubject subject;
  std::optional<Rect> part;
  Distribution distribution;
  /// Of the values that were counted, for lighting them up.
  std::shared_ptr<Picture> picture;
};

Inspection computeInspection(Engine& engine, const Source& source, const Recipe& recipe,
                             const HistogramSubject& subject, std::optional<Rect> part);

/// Why a port has no value, or an empty string.
std::string problemAt(const Recipe& recipe, const Port& port);

}  // namespace limen::ui
