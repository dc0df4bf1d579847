#pragma once

#include <QDeadlineTimer>
#include <QLineF>
#include <QObject>
#include <QTimer>

#include "core/explain/explanation.hpp"
#include "ui/model/album.hpp"
#include "ui/model/census.hpp"
#include "ui/model/results.hpp"

namespace limen::ui {

struct SessionOptions {
  bool useGpu = true;
  /// For results kept in case they are wanted again.
  std::size_t cacheBytes = std::size_t{1} << 30;
};

/// What the user points at and marks in the image. Coordinates are the source's.
struct Marks {
  std::optional<QPoint> cursor{};
  std::optional<Rect> region{};
  std::optional<QLineF> line{};
  /// Values of the histogram's subject to light up.
  std::optional<Range> brush{};
  /// An index into the census.
  std::optional<std::size_t> object{};
  std::optional<QPoint> explained{};
};

/// Keeps the results up to date with the image, the recipe and the view, on one worker thread.
/// The pictures come first; thumbnails, times and the histogram follow once the edits pause.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(SessionOptions options = {});

  Document& document() { return document_; }
  const Recipe& recipe() const { return document_.recipe(); }
  Album& album() { return album_; }
  Comparison& comparison() { return comparison_; }

  const Showing& showing() const { return showing_; }
  const Survey& survey() const { return survey_; }
  const std::optional<Inspection>& inspection() const { return inspection_; }
  /// Null while the recipe has no objects.
  const std::shared_ptr<const Census>& census() const { return census_; }
  const std::optional<CountCurve>& countCurve() const { return countCurve_; }
  const std::optional<Explanation>& explanation() const { return explanation_; }
  /// The newest that a stage has reported.
  std::vector<Figure> figuresOf(const std::string& stage) const;
  /// For a stage or the source.
  std::vector<Notice> noticesOf(const std::string& stage) const;

  const Marks& marks() const { return marks_; }
  void setMarks(const Marks& marks);
  /// Whether a click explains the pixel.
  bool explaining() const { return explaining_; }
  void setExplaining(bool explaining);
  /// The tile under the cursor, while a per-tile stage is selected.
  std::optional<Rect> hoveredTile() const;

  bool usesGpu() const { return viewBackend_->memory() == Memory::Device; }
  /// The processor, and why it is not the GPU.
  QString processor() const { return processor_; }
  QString whyNotGpu() const { return whyNotGpu_; }
  void useGpu(bool gpu);

  /// Calls `work` with a back end that can read the results, on this thread. If the GPU fails in
  /// it, moves to the CPU and returns false.
  bool withResults(const std::function<void(Backend&)>& work);
  /// Runs `work` on the worker's thread, even if the window closes first. It returns what to tell
  /// the user.
  void runErrand(std::function<QString(Engine&)> work);
  bool busy() const { return album_.busy() || worker_.busy() || pause_.isActive(); }

 Q_SIGNALS:
  void showingChanged();
  void surveyChanged();
  void inspectionChanged();
  void censusChanged();
  void countCurveChanged();
  void explanationChanged();
  void marksChanged();
  void processorChanged();
  void failed(const QString& message);
  void told(const QString& message);

 private:
  enum Lane : std::uint8_t { kShowing, kExplanation, kInspection, kCensus, kSurvey, kCountCurve };

  template <class Work, class Deliver>
  void ask(Lane lane, Work work, Deliver deliver);
  void askForShowing();
  void askForInspection();
  void askForExplanation();
  void askForCensus();
  void askForSurvey();
  void askForCountCurve();
  void takeCensus(std::shared_ptr<const Census> census);
  void startOver();
  void giveMemoryBack();
  void leaveGpu(const QString& reason);

  SessionOptions options_;
  Document document_;
  Album album_;
  Comparison comparison_{document_};
  Showing showing_;
  Survey survey_;
  std::optional<Inspection> inspection_;
  std::shared_ptr<const Census> census_;
  std::optional<CountCurve> countCurve_;
  /// Of the curve that is there or under way.
  std::optional<ResultKey> countCurveKey_;
  std::map<std::string, std::vector<Figure>> figures_;
  std::optional<Explanation> explanation_;
  bool explaining_ = false;
  Marks marks_;
  Size markedSize_;
  QString processor_;
  QString whyNotGpu_;
  QTimer pause_;
  /// It costs more than the edges do, and five a second look live.
  QDeadlineTimer nextPassingHistogram_;
  /// Rises with the image and the back end. Results from before are of no use.
  int epoch_ = 0;
  /// What was last asked for, so as not to ask again.
  std::optional<std::tuple<HistogramSubject, ResultKey, std::optional<Rect>>> inspected_;
  std::unique_ptr<Backend> viewBackend_;
  std::shared_ptr<Engine> engine_;  // The worker's alone.
  Worker worker_;
};

}  // namespace limen::ui
