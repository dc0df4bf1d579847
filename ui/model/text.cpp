#include "ui/model/text.hpp"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QLocale>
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

QString groupedText(double value, int decimals) {
  constexpr QChar kNarrowSpace(0x202F);
  return QLocale(QLocale::English).toString(value, 'f', decimals).replace(',', kNarrowSpace);
}

QString durationText(double milliseconds) {
  if (milliseconds < 0.005) return QCoreApplication::translate("text", "< 0.01 ms");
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

QString nameOfPage(const QString& path, int page, int pages, const Position& position) {
  QStringList parts{QFileInfo(path).fileName()};
  const auto add = [&](const char* pattern, int number) {
    if (number > 0) parts << QCoreApplication::translate("text", pattern).arg(number);
  };
  add(QT_TRANSLATE_NOOP("text", "series %1"), position.series);
  const QString channel = qText(position.channel);
  add(QT_TRANSLATE_NOOP("text", "channel %1"), channel.toInt());
  if (!channel.isEmpty() && channel.toInt() <= 0) parts << channel;
  add("z %1", position.z);
  add("t %1", position.time);
  add(QT_TRANSLATE_NOOP("text", "page %1"), pages > 1 && parts.size() == 1 ? page : 0);
  return parts.join(", ");
}

QString figureText(double value, std::string_view word) {
  if (!word.empty()) return qText(word);
  if (std::isnan(value)) return QCoreApplication::translate("text", "none");
  return std::abs(value) >= 1e4 && std::abs(value) < 1e15 ? groupedText(value) : numberText(value);
}

QString figureText(const Figure& figure) { return figureText(figure.value, figure.word); }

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
    const auto chosen = std::ranges::find(figures, parameter.key, &Figure::key);
    const bool reported = chosen != figures.end();
    // The first two say most. The others matter once they have been changed or chosen.
    if (!reported && setting == parameter.initial &&
        (i >= 2 || (i > 0 && setting == 0.0 && !parameter.isChoice())))
      continue;
    QString value = setting && !parameter.isChoice() ? figureText(*setting, {})
                                                     : qText(parameter.format(setting));
    if (reported) value = figureText(*chosen);
    parts << (parameter.isChoice() && !value.front().isDigit()
                  ? value
                  : qText(parameter.key) + ' ' + value);
  }
  if (figures.empty()) return parts.join(", ");
  if (stage.settings.empty()) parts << qText(figures[0].key) + ' ' + figureText(figures[0]);
  if (stage.type->outputs.front().kind == Kind::Labels)
    parts.prepend(QCoreApplication::translate("text", "%1 found")
                      .arg(groupedText(figureIn(figures, "count"))));
  return parts.join(", ");
}

}  // namespace limen::ui
