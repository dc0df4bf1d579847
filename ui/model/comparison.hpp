#pragma once

#include <QObject>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/view/picture.hpp"
#include "ui/model/document.hpp"

namespace limen::ui {

enum class Mode : std::uint8_t {
  Single,
  SideBySide,
  Wipe,
  Flicker,
  Difference,
  Overlay,
  Grid,
  Sweep,
  Watch
};

/// What there is to watch.
enum class Act : std::uint8_t { Fates, Hysteresis, Otsu };

/// One picture to show: an output of some recipe.
struct Shot {
  std::shared_ptr<const Recipe> recipe;
  Port port;
  QString title;
  /// A stage whose choice the title should go on to name.
  std::string chooser{};
  /// In place of the output, a moment in the making of it.
  std::optional<Act> act{};
  int frame = 0;
};

/// Which stage is selected, and which outputs are on show and how.
class Comparison : public QObject {
  Q_OBJECT

 public:
  static constexpr int kMostPanes = 4;

  /// An output of the document's recipe, or else the pinned result.
  using Choice = std::optional<Port>;

  explicit Comparison(Document& document);

  Mode mode() const { return mode_; }
  void setMode(Mode mode);

  const Port& selected() const { return selected_; }
  /// Null for the source.
  const Stage* selectedStage() const { return document_.recipe().find(selected_.stage); }
  /// Also shows it in the active pane, unless the view is held.
  void select(const Port& port);
  bool viewHeld() const { return held_; }
  void holdView(bool held) { held_ = held; }

  const std::vector<Choice>& panes() const { return panes_; }
  int activePane() const { return active_; }
  void activate(int pane);
  void choose(int pane, const Choice& choice);
  void setPaneCount(int count);

  /// Keeps the active pane's present result as A, and compares it with B, which follows the edits.
  void pin();
  void unpin();
  const std::optional<Shot>& pinned() const { return pinned_; }

  /// Shows the result for each of these settings.
  void sweep(const std::string& stage, std::size_t parameter, std::vector<Setting> settings);
  /// Sweeps the method of the selected threshold, or else the first. False if there is none.
  bool tryAllMethods();
  /// From the first frame.
  void watch(Act act);
  Act act() const { return act_; }
  int frame() const { return frame_; }
  void setFrame(int frame);
  /// Ends a sweep or an act.
  void goBack();
  /// As many ports as the mode shows.
  void arrange(Mode mode, const std::vector<Port>& shown, const Port& selected);
  /// Does what a click on this picture should: adopt its setting, select its stage, or activate it.
  void pick(int shot);

  Display displayOf(const Port& port) const;
  void setDisplay(const Port& port, const Display& display);

  std::vector<Shot> shots() const;
  /// The active one, or else the selected stage.
  Shot shotOnShow() const;
  /// That shot, or the two that an overlay or a difference makes one picture of.
  std::pair<Mode, std::vector<Shot>> asOnePicture() const;

 Q_SIGNALS:
  /// Other pictures are needed.
  void shotsChanged();
  void selectionChanged();
  void displayChanged();

 private:
  struct Sweep {
    std::string stage;
    std::size_t parameter = 0;
    std::vector<Setting> settings;
    Port shown;
    Mode before = Mode::Single;
  };

  bool exists(const Port& port) const;
  bool isMask(const Choice& choice) const;
  Port firstResult() const { return document_.recipe().firstResult(); }
  void followRecipe();
  void restart();
  void announce();
  std::vector<Shot> sweepShots() const;

  Document& document_;
  Mode mode_ = Mode::Single;
  Port selected_;
  bool held_ = false;
  /// The overlay came with a recipe that finds objects, and goes with it.
  bool overlayIsAutomatic_ = false;
  /// In every mode but Single there are at least two.
  std::vector<Choice> panes_;
  int active_ = 0;
  std::optional<Shot> pinned_;
  Sweep sweep_;
  Act act_ = Act::Fates;
  int frame_ = 0;
  std::map<std::pair<std::string, int>, Display> displays_;
};

}  // namespace limen::ui
