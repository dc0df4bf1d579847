#include "ui/model/probe.hpp"

#include "ui/model/text.hpp"

namespace limen::ui {

Probe::Probe(Session& session) : session_(session) {
  connect(&session, &Session::marksChanged, this, &Probe::read);
  connect(&session, &Session::surveyChanged, this, &Probe::read);
}

QString Probe::valueIn(const std::string& stage) const {
  const auto found = values_.find(stage);
  return found == values_.end() ? QString() : found->second;
}

QString Probe::summary() const {
  const std::optional<QPoint>& cursor = session_.marks().cursor;
  if (!cursor) return {};
  QStringList parts{tr("x %1  y %2").arg(cursor->x()).arg(cursor->y())};
  for (const Port& port : session_.recipe().portsNamed({std::string(kSourceId), "all"})) {
    if (port.output == 0 && values_.contains(port.stage))
      parts << titleOf(session_.recipe(), port) + ' ' + valueIn(port.stage);
  }
  return parts.join("    ");
}

void Probe::read() {
  const std::optional<QPoint> cursor = session_.marks().cursor;
  values_.clear();
  session_.withResults([&](Backend& backend) {
    if (!cursor) return;
    const SampleGrid point{{1, 1}, {1.0 * cursor->x(), 1.0 * cursor->y()}};
    for (const auto& [stage, entry] : session_.survey().entries) {
      QStringList channels;
      for (const double value : backend.sample(entry.value.reading(), point))
        channels << numberText(value, 3);
      values_[stage] = channels.join(", ");
      if (const auto* gradient = std::get_if<Gradient>(&entry.value.detail)) {
        const auto at = [&](const Image& image) {
          return static_cast<float>(backend.sample({image}, point)[0]);
        };
        values_[stage] += tr(" at %1°").arg(
            numberText(std::round(directionDegrees(at(gradient->gx), at(gradient->gy)))));
      }
    }
  });
  Q_EMIT changed();
}

}  // namespace limen::ui
