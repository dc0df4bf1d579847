#include "ui/plots/figure_file.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/errors.hpp"
#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

void writeFigure(const QString& path, QSize size, const std::function<void(QPainter&)>& paint,
                 const std::string& recipeJson) {
  constexpr int kDotsPerInch = 96;
  const auto paintOn = [&](QPaintDevice& device) {
    QPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.fillRect(QRect({}, size), Qt::white);
    QFont font = painter.font();
    font.setPixelSize(12);
    painter.setFont(font);
    paint(painter);
  };
  const QString ending = QFileInfo(path).suffix().toLower();
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  if (ending == "png") {
    QImage image(size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paintOn(image);
    return Output{imageOf(image), OutputFormat::Png, {{}, recipeJson}}.write(pathOf(path));
  }
  if (ending == "pdf") {
    QPdfWriter pdf(&bytes);
    pdf.setCreator("Limen");
    pdf.setResolution(kDotsPerInch);
    pdf.setPageLayout(
        {QPageSize(QSizeF(size) / kDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch),
         QPageLayout::Portrait,
         {}});
    paintOn(pdf);
  } else if (ending == "svg") {
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setTitle("Limen");
    svg.setDescription("");
    svg.setResolution(kDotsPerInch);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    paintOn(svg);
  } else {
    throw UsageError("cannot write '" + path.toStdString() +
                     "': end the name in .png, .pdf or .svg");
  }
  writeAtomically(pathOf(path), bytes.data().toStdString());
}

}  // namespace limen::ui
