#include "ui/panels/explain_panel.hpp"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/plots/exhibits.hpp"

namespace limen::ui {
namespace {

class ExhibitView : public QWidget {
 public:
  explicit ExhibitView(Explanation::Step step) : step_(std::move(step)) {
    setObjectName("exhibit-" + qText(step_.stage));
    setFont(resized(font(), 0.92));
    const QSize size = (exhibitSize(step_) * fontMetrics().height()).toSize();
    size.width() > 0 ? setFixedSize(size) : setFixedHeight(size.height());
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintExhibit(painter, rect(), step_, Theme::current());
  }

 private:
  Explanation::Step step_;
};

void addExplainedStep(QVBoxLayout& column, const Explanation::Step& step) {
  const QSizeF size = exhibitSize(step);
  auto* words = new QVBoxLayout;
  words->setSpacing(2);
  words->addWidget(wrappedLabel(qText(step.title), "heading"));
  words->addWidget(wrappedLabel(qText(step.text)));
  if (size.width() == 0 && size.height() > 0) words->addWidget(new ExhibitView(step));
  words->addStretch();
  auto* row = new QHBoxLayout;
  row->addLayout(words, 1);
  if (size.width() > 0) row->addWidget(new ExhibitView(step), 0, Qt::AlignTop);
  column.addLayout(row);
}

}  // namespace

ExplainPanel::ExplainPanel(Session& session) : session_(session) {
  setObjectName("explanation");
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&session, &Session::explanationChanged, this, &ExplainPanel::rebuild);
  rebuild();
}

void ExplainPanel::rebuild() {
  const int scrolled = verticalScrollBar()->value();
  if (QWidget* old = takeWidget()) old->deleteLater();
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(12, 8, 10, 8);
  column->setSpacing(8);
  if (const auto& why = session_.explanation()) {
    QLabel* verdict = wrappedLabel(qText(why->verdict), "title");
    verdict->setObjectName("verdict");
    auto* place = new QHBoxLayout;
    place->addWidget(plainLabel(tr("x %1  y %2").arg(why->pixel.x).arg(why->pixel.y), "faint"), 1);
    if (const auto tipping = why->tipping) {
      auto* button = new QPushButton(tr("Change Its Fate"));
      button->setToolTip(
          tr("Moves %1 just past %2").arg(qText(tipping->parameter), numberText(tipping->value)));
      connect(button, &QPushButton::clicked, this, [this, tipping] { tip(*tipping); });
      place->addWidget(button);
    }
    column->addWidget(verdict);
    column->addLayout(place);
    for (const Explanation::Step& step : why->steps) addExplainedStep(*column, step);
  } else {
    column->addWidget(wrappedLabel(tr("Click a pixel to follow it through the stages."), "faint"));
  }
  column->addStretch(1);
  setWidget(page);
  verticalScrollBar()->setValue(scrolled);
}

void ExplainPanel::tip(const Explanation::Tipping& tipping) {
  session_.document().edit(tr("Change a Pixel's Fate"),
                           [&](Recipe& recipe) { tipping.applyTo(recipe); });
}

}  // namespace limen::ui
