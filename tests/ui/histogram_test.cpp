#include <format>

#include "core/files/whole_file.hpp"
#include "tests/ui/expectations.hpp"

namespace limen::testing {

class HistogramTest : public QObject {
  Q_OBJECT

 private slots:
  void init() {
    studio_ = std::make_unique<Studio>(QStringList{kCoins});
    studio_->select("threshold");
  }

  void cleanup() { studio_.reset(); }

  void itShowsTheClassesTheCurveAndTheLevel() {
    QCOMPARE(plot().legend(), (QStringList{"Dark: 61.2%, mean 60.25", "Bright: 38.8%, mean 154.6",
                                           "Between-class variance peaks at 107"}));
    const auto colourAt = [&](double value, double share) {
      const QImage image = view().grab().toImage();
      return image.pixelColor(
          (QPointF(at(value).x(), view().axesOf(plot()).yOf(share)) * image.devicePixelRatio())
              .toPoint());
    };
    QVERIFY(colourAt(80, 0.1).blue() > colourAt(80, 0.1).red() + 50);
    QVERIFY(colourAt(130, 0.1).red() > colourAt(130, 0.1).blue() + 50);
    QVERIFY(colourAt(107, 0.96).lightness() < 60);
    const QColor empty = colourAt(230, 0.27);
    studio_->click(studio_->find("logarithmic"));
    QVERIFY(colourAt(230, 0.27) != empty);
  }

  void draggingTheLevelMakesItManualUntilOneClick() {
    studio_->drag(view(), at(107), at(160));
    const double level = settingOf(*studio_, "threshold", "level").value_or(0);
    QVERIFY(std::abs(level - 160) <= 2);
    VERIFY_CONTAINS(studio_->card("threshold").data(ui::StageModel::kSummary).toString(), "manual");
    VERIFY_SAME(differenceOnScreen(studio_->shown(), coins() > level), "the dragged level");
    QCOMPARE(studio_->session().document().history().count(), 1);
    studio_->click(studio_->find("automatic"));
    VERIFY_SAME(differenceOnScreen(studio_->shown(), coins() > 107), "the automatic level");
  }

  void scrollingZoomsAroundThePointer() {
    const QPointF place = at(60);
    studio_->scroll(view(), place, 4);
    const ui::Axes axes = view().axesOf(plot());
    QCOMPARE(axes.values.high - axes.values.low, 64);
    QCOMPARE(axes.valueAt(place.x()), 60);
  }

  void brushingLightsThosePixels() {
    studio_->select("gray");
    studio_->drag(view(), at(150), at(200));
    const Range range = studio_->session().marks().brush.value_or(Range{});
    QVERIFY(std::abs(range.low - 150) < 2 && std::abs(range.high - 200) < 2);
    std::vector<cv::Mat> channels;
    cv::split(studio_->shown(), channels);
    VERIFY_SAME(difference(imageOf(channels[2] > channels[0]),
                           imageOf((coins() > range.low) & (coins() <= range.high))),
                "the brush");
    studio_->press(Qt::Key_Escape);
    VERIFY_SAME(differenceOnScreen(studio_->shown(), coins()), "the cleared brush");
  }

  void aRectangleRestrictsIt() {
    studio_->invoke("region");
    studio_->drag(studio_->viewer(), studio_->placeOf({20, 20}), studio_->placeOf({120, 90}));
    const Rect part = studio_->session().marks().region.value_or(Rect{});
    QVERIFY(std::abs(part.width - 101) <= 1 && std::abs(part.height - 71) <= 1);
    const double level = otsuOf(part);
    QCOMPARE(plot().distribution.otsuLevel, level);
    studio_->click(studio_->find("adopt"));
    studio_->press(Qt::Key_Escape);
    VERIFY_SAME(differenceOnScreen(studio_->shown(), coins() > level), "the rectangle's level");
  }

  void hoveringATileShowsItsOwn() {
    studio_->invoke("recipe-tile-otsu");
    studio_->hover(studio_->viewer(), studio_->placeOf({70, 295}));
    QCOMPARE(
        std::accumulate(plot().distribution.counts.begin(), plot().distribution.counts.end(), 0UL),
        32UL * 15);
    QCOMPARE(plot().markers.at(0).value, otsuOf({64, 288, 32, 15}));
  }

  void bothEdgeThresholdsDrag() {
    studio_->select("edges");
    const auto& counts = plot().distribution.counts;
    QCOMPARE(std::accumulate(counts.begin(), counts.end(), 0UL),
             static_cast<std::uint64_t>(cv::countNonZero(computed(kCoins, "thin"))));
    studio_->drag(view(), at(plot().markers.at(1).value), at(250));
    studio_->drag(view(), at(plot().markers.at(0).value), at(30));
    const double low = settingOf(*studio_, "edges", "low").value_or(0);
    const double high = settingOf(*studio_, "edges", "high").value_or(0);
    QVERIFY(std::abs(low - 30) <= 3 && std::abs(high - 250) <= 3);
    VERIFY_SAME(
        differenceOnScreen(studio_->shown(), computed(kCoins, "edges",
                                                      {std::format("edges.low={}", low),
                                                       std::format("edges.high={}", high)})),
        "the edges");
    studio_->drag(view(), at(low), at(350));
    QCOMPARE(settingOf(*studio_, "edges", "low"), high);
  }

  void itExportsAsCsvAndSvg() {
    const auto exported = [&](const char* name) {
      studio_->invoke("export-histogram", studio_->file(name));
      return QString::fromStdString(readStart(studio_->file(name).toStdString(), 1 << 24));
    };
    const QStringList rows = exported("histogram.csv").split('\n', Qt::SkipEmptyParts);
    QCOMPARE(rows.size(), 257);
    QCOMPARE(rows[1 + 107].section(',', 0, 1),
             QString("107,%1").arg(cv::countNonZero(coins() == 107)));
    VERIFY_CONTAINS(exported("histogram.svg"), "Between-class variance peaks at 107");
  }

 private:
  ui::HistogramView& view() { return studio_->find<ui::HistogramView>("histogram"); }
  ui::HistogramPlot plot() { return view().plot().value(); }
  QPointF at(double value) {
    return {view().axesOf(plot()).xOf(value), view().axesOf(plot()).area.center().y()};
  }
  static cv::Mat coins() { return computed(kCoins, "gray"); }

  static double otsuOf(Rect part) {
    cv::Mat mask;
    return cv::threshold(coins()({part.x, part.y, part.width, part.height}).clone(), mask, 0, 255,
                         cv::THRESH_OTSU);
  }

  std::unique_ptr<Studio> studio_;
};

const bool kHistogramRegistered = registerSuite<HistogramTest>("histogram");

}  // namespace limen::testing

#include "histogram_test.moc"
