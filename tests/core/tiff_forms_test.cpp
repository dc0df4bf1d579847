#include <tiffio.h>

#include <QFloat16>
#include <QTemporaryDir>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"

namespace limen::testing {

/// Any mix of depth, colours, alpha, planes, tiles, byte order, compression and orientation.
class TiffFormsTest : public QObject {
  Q_OBJECT

 private slots:
  void anyCombinationReadsAsAViewerShowsIt() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("form.tif").toStdString();
    for (unsigned seed = 0; seed < 400; ++seed) {
      const Form form(seed);
      form.write(path);
      Image image;
      const QString error = errorOf([&] { image = readImage(path); });
      QVERIFY2(error.isEmpty(), qPrintable(error + QString(", seed %1").arg(seed)));
      cv::Mat read;
      matOf(image).convertTo(read, CV_64F);
      const double tolerance = form.sampleFormat == SAMPLEFORMAT_IEEEFP ? 1e-3 : 1.01;
      QVERIFY2(cv::norm(read, form.viewed(), cv::NORM_INF) <= tolerance,
               qPrintable(QString("seed %1").arg(seed)));
    }
  }

 private:
  struct Form {
    static constexpr int kWidth = 37;
    static constexpr int kHeight = 21;
    static constexpr int kNoExtra = -1;

    Dice dice;
    int sampleFormat = dice.among({SAMPLEFORMAT_UINT, SAMPLEFORMAT_UINT, SAMPLEFORMAT_IEEEFP});
    bool whole = sampleFormat == SAMPLEFORMAT_UINT;
    int bits = whole ? dice.among({8, 16}) : dice.among({16, 32, 64});
    double white = whole ? (1 << bits) - 1 : 1;
    int photometric = dice.oneIn(3) && whole
                          ? dice.among({PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_SEPARATED})
                          : dice.among({PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_RGB});
    int colours = photometric == PHOTOMETRIC_SEPARATED ? 4 : photometric == PHOTOMETRIC_RGB ? 3 : 1;
    int extra = dice.among({kNoExtra, EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA,
                            colours == 4 ? kNoExtra : EXTRASAMPLE_ASSOCALPHA});
    int channels = colours + (extra == kNoExtra ? 0 : 1);
    int planes = dice.oneIn(2) ? channels : 1;
    bool tiled = dice.oneIn(2);
    bool bigEndian = dice.oneIn(2);
    int compression = dice.among({COMPRESSION_NONE, COMPRESSION_LZW});
    int orientation = dice.among({ORIENTATION_TOPLEFT, ORIENTATION_RIGHTTOP});
    std::vector<double> values;

    explicit Form(unsigned seed) : dice(seed) {
      for (int i = 0; i < kWidth * kHeight * channels; ++i)
        values.push_back(whole ? dice.between(0, (1 << bits) - 1) : dice.between(0, 256) / 256.0);
    }

    double opacityAt(int pixel) const {
      return extra > EXTRASAMPLE_UNSPECIFIED ? values[pixel * channels + colours] / white : 1;
    }

    cv::Mat viewed() const {
      const int shown = std::min(colours, 3);
      cv::Mat picture(kHeight, kWidth, CV_64FC(shown));
      for (int i = 0; i < kWidth * kHeight * shown; ++i) {
        const int pixel = i / shown;
        double value = values[pixel * channels + i % shown];
        if (photometric == PHOTOMETRIC_MINISWHITE) value = white - value;
        if (colours == 4) value = (white - value) * (1 - values[pixel * channels + 3] / white);
        picture.ptr<double>()[i] = std::lerp(white, value, opacityAt(pixel));
      }
      if (orientation == ORIENTATION_RIGHTTOP)
        cv::rotate(picture, picture, cv::ROTATE_90_CLOCKWISE);
      return picture;
    }

    void append(QByteArray& block, int pixel, int channel) const {
      double value = values[std::min(pixel, kWidth * kHeight - 1) * channels + channel];
      if (extra == EXTRASAMPLE_ASSOCALPHA && channel < colours)
        value *= opacityAt(std::min(pixel, kWidth * kHeight - 1));
      const auto put = [&](auto sample) {
        block.append(reinterpret_cast<const char*>(&sample), sizeof sample);
      };
      if (bits == 8) return put(cv::saturate_cast<std::uint8_t>(value));
      if (whole) return put(cv::saturate_cast<std::uint16_t>(value));
      if (bits == 16) return put(qfloat16(static_cast<float>(value)));
      bits == 32 ? put(static_cast<float>(value)) : put(value);
    }

    void describe(TIFF* file, Size block) const {
      for (const auto& [tag, value] :
           {std::pair(TIFFTAG_IMAGEWIDTH, kWidth),
            {TIFFTAG_IMAGELENGTH, kHeight},
            {TIFFTAG_BITSPERSAMPLE, bits},
            {TIFFTAG_SAMPLESPERPIXEL, channels},
            {TIFFTAG_SAMPLEFORMAT, sampleFormat},
            {TIFFTAG_PHOTOMETRIC, photometric},
            {TIFFTAG_PLANARCONFIG, planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
            {TIFFTAG_COMPRESSION, compression},
            {TIFFTAG_ORIENTATION, orientation},
            {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height}})
        TIFFSetField(file, tag, value);
      if (tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, block.width);
      const auto kind = static_cast<std::uint16_t>(extra);
      if (extra != kNoExtra) TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &kind);
    }

    void write(const std::string& path) const {
      const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
          TIFFOpen(path.c_str(), bigEndian ? "wb" : "wl"), TIFFClose);
      const Size block = tiled ? Size{32, 16} : Size{kWidth, 7};
      describe(file.get(), block);
      const int across = ceilDiv(kWidth, block.width);
      const int down = ceilDiv(kHeight, block.height);
      const int together = channels / planes;
      for (int number = 0; number < across * down * planes; ++number) {
        QByteArray bytes;
        for (int i = 0; i < block.pixels() * together; ++i) {
          const int x = number % across * block.width + i / together % block.width;
          const int y = number / across % down * block.height + i / together / block.width;
          append(bytes, y * kWidth + x, number / across / down + i % together);
        }
        (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file.get(), number, bytes.data(),
                                                               bytes.size());
      }
    }
  };
};

const bool kTiffFormsRegistered = registerSuite<TiffFormsTest>("tiff_forms");

}  // namespace limen::testing

#include "tiff_forms_test.moc"
