#include "ui/model/text.hpp"

#include <QCoreApplication>
#include <QFile>
#include <cmath>

namespace limen::ui {

QString qText(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QString qPath(const std::filesystem::path& path) { return QFile::decodeName(path.c_str()); }

std::filesystem::path pathOf(const QString& path) { return QFile::encodeName(path).toStdString(); }

QString sentence(std::string_view message) {
  QString text = qText(message);
  if (text.isEmpty()) return text;
  // A stage's id or a setting keeps its spelling.
  if (!text.section(' ', 0, 0).contains('.')) text[0] = text[0].toUpper();
  return text.endsWith('.') ? text : text + '.';
}

QString asToolTip(const QString& plain) {
  return "<qt>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString numberText(double value, int digits) {
  const bool whole = std::abs(value) < 1e9 &&
                     (value == std::floor(value) || std::abs(value) >= std::pow(10, digits - 1));
  return whole ? QString::number(std::llround(value)) : QString::number(value, 'g', digits);
}

QString durationText(double milliseconds) {
  if (milliseconds < 0.005) return QCoreApplication::translate("text", "0 ms");
  return QCoreApplication::translate("text", "%1 ms")
      .arg(milliseconds, 0, 'f', milliseconds < 1 ? 2 : static_cast<int>(milliseconds < 100));
}

QString titleOf(const Recipe& recipe, const Port& port) {
  if (port.isSource()) return QCoreApplication::translate("text", "Source");
  const Stage& stage = recipe.stage(port.stage);
  QString title = qText(stage.title());
  if (stage.label.empty() && stage.id != stage.type->name) {
    // Its id tells it from the others of its type.
    const std::string_view id = stage.id;
    title = id.starts_with(stage.type->name)
                ? title + ' ' + qText(id.substr(stage.type->name.size()))
                : qText(id);
  }
  return port.output == 0 ? title : title + ": " + qText(stage.type->outputs[port.output].key);
}

QString summaryOf(const ImageView& image) {
  const QString depth =
      image.type == PixelType::F32
          ? QCoreApplication::translate("text", "float")
          : QCoreApplication::translate("text", "%1-bit").arg(8 * bytesOf(image.type));
  return QString("%1 × %2, %3%4")
      .arg(image.width)
      .arg(image.height)
      .arg(depth, image.channels == 3 ? " RGB" : "");
}

QString summaryOf(const Stage& stage, const std::vector<Figure>& figures) {
  QStringList parts;
  for (std::size_t i = 0; i < stage.settings.size(); ++i) {
    const Parameter& parameter = stage.type->parameters[i];
    const Setting& setting = stage.settings[i];
    // The first two say most. The others matter once they have been changed.
    if (setting == parameter.initial &&
        (i >= 2 || (i > 0 && setting == 0.0 && !parameter.isChoice())))
      continue;
    const double number = setting.value_or(figureIn(figures, parameter.key));
    const QString value = parameter.isChoice() || std::isnan(number)
                              ? qText(parameter.format(setting))
                              : numberText(number);
    parts << (parameter.isChoice() && !value.front().isDigit()
                  ? value
                  : qText(parameter.key) + ' ' + value);
  }
  if (stage.type->outputs.front().kind == Kind::Labels && !figures.empty()) {
    parts.prepend(QCoreApplication::translate("text", "%1 found")
                      .arg(numberText(figureIn(figures, "count"))));
  }
  return parts.join(", ");
}

}  // namespace limen::ui
