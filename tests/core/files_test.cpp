#include <QTemporaryDir>

#include "core/files/csv.hpp"
#include "core/files/image_file.hpp"
#include "core/files/list_images.hpp"
#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"

namespace limen::testing {

class FilesTest : public QObject {
  Q_OBJECT

 private slots:
  void formsReadAsAViewerShowsThem_data() {
    QTest::addColumn<QStringList>("row");
    const QStringList lines =
        QString::fromStdString(readStart("tests/data/forms/manifest.csv", 1 << 20))
            .split('\n', Qt::SkipEmptyParts);
    for (const QString& line : lines.mid(1))
      QTest::addRow("%s:%s", qPrintable(line.section(',', 0, 0)),
                    qPrintable(line.section(',', 2, 2)))
          << line.split(',');
  }
  void formsReadAsAViewerShowsThem() {
    enum Column : std::uint8_t {
      kFile,
      kForm,
      kPage,
      kExpected,
      kType,
      kWidth,
      kHeight,
      kTolerance,
      kSizeX,
      kSizeY,
      kUnit,
      kOutcome
    };
    QFETCH(const QStringList, row);
    const std::filesystem::path folder = "tests/data/forms";
    const auto read = [&] {
      return ImageFile(folder / row[kFile].toStdString()).read(row[kPage].toInt());
    };
    if (row[kOutcome] == "error") {
      VERIFY_CONTAINS(errorOf(read), row[kFile]);
      return;
    }
    if (errorOf(read).contains("the installed libvips cannot"))
      QSKIP("libvips lacks the module for this format");
    const Page page = read();
    QCOMPARE(nameOf(page.image.type), row[kType].toStdString());
    QCOMPARE(page.image.size(), (Size{row[kWidth].toInt(), row[kHeight].toInt()}));
    const reference::Grid gray = gridOf(makeCpuBackend(1)->gray(page.image, {}));
    const reference::Grid expected = gridOf(readImage(folder / row[kExpected].toStdString()));
    const auto close = [tolerance = row[kTolerance].toDouble()](double a, double b) {
      return a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
    };
    QVERIFY(std::equal(gray.values.begin(), gray.values.end(), expected.values.begin(), close));
    const PixelSize size = page.info.pixelSize.value_or(PixelSize{});
    QCOMPARE(size.unit, row[kUnit].toStdString());
    QVERIFY(std::abs(size.x - row[kSizeX].toDouble()) + std::abs(size.y - row[kSizeY].toDouble()) <
            1e-4);
  }

  void aFileCutAnywhereIsNeverAPartialPicture() {
    const QTemporaryDir folder;
    const std::filesystem::path cut = folder.filePath("cut").toStdString();
    for (const auto& path : imagesIn("tests/data/forms")) {
      if (path.filename().string().starts_with("bad_")) continue;
      const std::string whole = readStart(path, 1 << 20);
      for (const double share : {0.01, 0.3, 0.6, 0.9}) {
        writeAtomically(
            cut,
            whole.substr(0, static_cast<std::size_t>(share * static_cast<double>(whole.size()))));
        Image image;
        const QString error = errorOf([&] { image = readImage(cut); });
        // Some files end in data that the picture does not need.
        if (error.isEmpty()) VERIFY_SAME(difference(image, readImage(path)), path.string());
        if (!error.isEmpty()) VERIFY_CONTAINS(error, "/cut'");
      }
    }
  }

  void thirdPartyFilesOpen() {
    if (thirdPartyData().empty()) QSKIP("LIMEN_TEST_DATA is not set");
    for (const char* folder : {"photos", "public/bmpsuite-g", "public/exif-orientation",
                               "public/libtiff", "public/pngsuite"}) {
      for (const auto& path : imagesIn(thirdPartyData() / folder)) {
        // PngSuite's names say which of its files are corrupt.
        const QString error = errorOf([&] { readImage(path); });
        QVERIFY2(error.isEmpty() != (folder == std::string_view("public/pngsuite") &&
                                     path.filename().string().starts_with('x')),
                 qPrintable(path.c_str() + (": " + error)));
      }
    }
  }

  void whatIsWrittenReadsBack() {
    const QTemporaryDir folder;
    const auto backend = makeCpuBackend();
    for (const PixelType type : {PixelType::U8, PixelType::U16, PixelType::F32}) {
      for (const OutputFormat format : {OutputFormat::Png, OutputFormat::Tiff}) {
        const Image image = Dice(4).image({67, 45}, type, 1);
        const Output output = Output::of({Kind::Gray, image}, *backend, format,
                                         {PixelSize{0.325, 0.65, "um", {}}, "{}"});
        QCOMPARE(output.format, type == PixelType::F32 ? OutputFormat::Tiff : format);
        const std::filesystem::path path =
            folder.filePath("Größe 写真 [1]").toStdString() + extensionOf(output.format);
        output.write(path);
        ImageFile file(path);
        VERIFY_SAME(difference(file.read(0).image, image), path.string());
        QCOMPARE(file.embeddedRecipe(), "{}");
        const PixelSize size = file.info(0).pixelSize.value_or(PixelSize{});
        QVERIFY(std::abs(size.x - 0.325) + std::abs(size.y - 0.65) < 1e-6);
        Output{image, output.format, {}}.write(path);
        QVERIFY(!ImageFile(path).info(0).pixelSize);
      }
    }
  }

  void foldersListImagesInNaturalOrder() {
    const QTemporaryDir folder;
    const std::filesystem::path root = folder.path().toStdString();
    for (const char* name : {"b10.png", "B9.png", "a", ".hidden.png"})
      std::filesystem::copy_file("tests/data/forms/png_1x1.png", root / name);
    writeAtomically(root / "notes.txt", "text");
    QCOMPARE(imagesIn(root), (std::vector{root / "a", root / "B9.png", root / "b10.png"}));
  }

  void textStaysTextInCsv() {
    QCOMPARE(csvText("\xFF.png"), "\uFFFD.png");
    QCOMPARE(csvText("=1+2.png"), "'=1+2.png");
    QCOMPARE(csvText("a,\"b\".png"), "\"a,\"\"b\"\".png\"");
  }
};

const bool kFilesRegistered = registerSuite<FilesTest>("files");

}  // namespace limen::testing

#include "files_test.moc"
