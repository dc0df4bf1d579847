// Made by Limen, whose pixels it gives with OpenCV alone. Run it with INPUT and OUTPUT. To build:
//   c++ -std=c++17 -O2 -I/usr/include/opencv4 program.cpp
//       -lopencv_core -lopencv_imgproc -lopencv_imgcodecs

#include <cmath>
#include <iostream>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>

using Image = cv::Mat;
[[maybe_unused]] constexpr double AUTO = -1;

/// Upright, and over white.
Image load(const std::string& path) {
  Image image = cv::imread(path, cv::IMREAD_UNCHANGED);
  if (image.empty() || (image.depth() != CV_8U && image.depth() != CV_16U))
    throw std::runtime_error("cannot read " + path + " as an image of 8 or 16 bits");
  if (image.channels() != 4) return cv::imread(path, cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH);
  const double white = image.depth() == CV_8U ? 255 : 65535;
  std::vector<Image> planes;
  cv::split(image, planes);
  Image opacity;
  planes.back().convertTo(opacity, CV_64F, 1 / white);
  planes.pop_back();
  for (Image& plane : planes) {
    plane.convertTo(plane, CV_64F, 1, -white);
    Image(plane.mul(opacity) + white).convertTo(plane, image.depth());
  }
  cv::merge(planes, image);
  return image;
}

Image shallow(const Image& image) {
  if (image.depth() != CV_8U)
    throw std::runtime_error("OpenCV gives Limen's result for this recipe on 8-bit images only");
  return image;
}

/// The weights are in 32768ths.
Image gray(const Image& image, int blue, int green, int red) {
  if (image.channels() == 1) return image;
  Image result;
  if (blue == 3735 && green == 19235 && red == 9798) {
    cv::cvtColor(image, result, cv::COLOR_BGR2GRAY);
    return result;
  }
  image.convertTo(result, CV_64F);
  cv::transform(result, result, cv::Matx13d(blue, green, red));
  // The small offset rounds ties upward.
  Image(result / (blue + green + red) + 1e-6).convertTo(result, image.depth());
  return result;
}

/// A width or height of 0 reaches to the edge.
Image crop(const Image& image, int left, int top, int width, int height) {
  const cv::Rect part =
      cv::Rect(left, top, width > 0 ? width : image.cols, height > 0 ? height : image.rows) &
      cv::Rect({}, image.size());
  if (part.empty()) throw std::runtime_error("the crop lies outside the image");
  return image(part).clone();
}

Image invert(const Image& image) { return ~image; }

Image blur(const Image& image, double sigma, int size) {
  if (sigma == 0) return image;
  Image result;
  cv::GaussianBlur(shallow(image), result, {size, size}, sigma);
  return result;
}

Image median(const Image& image, int size) {
  Image result;
  cv::medianBlur(size > 5 ? shallow(image) : image, result, size);
  return result;
}

Image clahe(const Image& image, double limit, int tiles) {
  Image result;
  cv::createCLAHE(limit, {tiles, tiles})->apply(shallow(image), result);
  return result;
}

/// From exact sums, since cv::threshold may settle a tie either way.
std::optional<int> otsu(const cv::Mat_<int>& values) {
  std::map<int, long long> counts;
  for (const int value : values) ++counts[value];
  const long double total = values.total();
  const long double whole = cv::sum(values)[0];
  long double dark = 0;
  long double darkSum = 0;
  long double best = 0;
  std::optional<int> chosen;
  for (const auto& [level, count] : counts) {
    dark += count;
    darkSum += count * level;
    const long double apart = dark * whole - total * darkSum;
    const long double variance = dark < total ? apart * apart / (dark * (total - dark)) : 0;
    if (variance > best) std::tie(best, chosen) = std::pair(variance, level);
  }
  return chosen;
}

/// Otsu's level for the ridges, each rounded up to a whole number of 13 significant bits.
double strength(const Image& image, int aperture, const std::string& norm) {
  const double divisor = aperture == 7 ? 16 : 1;
  Image ridges;
  cv::Mat_<double> gx;
  cv::Mat_<double> gy;
  cv::Canny(image, ridges, 0, 0, aperture, norm == "l2");
  cv::Sobel(image, gx, CV_64F, 1, 0, aperture, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(image, gy, CV_64F, 0, 1, aperture, 1, 0, cv::BORDER_REPLICATE);
  std::vector<cv::Point> places;
  cv::findNonZero(ridges, places);
  std::vector<int> levels;
  for (const cv::Point& place : places) {
    const double x = std::nearbyint(gx(place) / divisor);
    const double y = std::nearbyint(gy(place) / divisor);
    const double length =
        std::ceil(norm == "l2" ? std::sqrt(x * x + y * y) : std::abs(x) + std::abs(y));
    const double step = std::ldexp(1, std::max(std::ilogb(length) - 12, 0));
    levels.push_back(static_cast<int>(std::ceil(length / step) * step));
  }
  return levels.empty() ? 0 : divisor * otsu(Image(levels)).value_or(0);
}

Image canny(const Image& image, double low, double high, int aperture, const std::string& norm) {
  if (high == AUTO) high = std::max(strength(shallow(image), aperture, norm), low);
  Image result;
  cv::Canny(shallow(image), result, low == AUTO ? high / 2 : low, high, aperture, norm == "l2");
  return result;
}

Image threshold(const Image& image, double level, const std::string& foreground) {
  return foreground == "bright" ? image > level : image <= level;
}

Image binarise(const Image& image, const std::string& foreground) {
  const std::optional<int> level = otsu(image);
  return level ? threshold(image, *level, foreground) : Image(Image::zeros(image.size(), CV_8U));
}

Image adaptive(const Image& image, int size, double offset, const std::string& foreground) {
  Image result;
  cv::adaptiveThreshold(shallow(foreground == "bright" ? invert(image) : image), result, 255,
                        cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY_INV, size, offset);
  return result;
}

Image morph(const Image& image, const std::string& operation, int size) {
  const std::map<std::string, int> codes{{"erode", cv::MORPH_ERODE},
                                         {"dilate", cv::MORPH_DILATE},
                                         {"open", cv::MORPH_OPEN},
                                         {"close", cv::MORPH_CLOSE}};
  Image result;
  cv::morphologyEx(image, result, codes.at(operation), Image::ones(size, size, CV_8U));
  return result;
}

Image combine(const Image& first, const Image& second, const std::string& operation) {
  const Image a = first > 0;
  const Image b = operation == "and-not" ? second == 0 : second > 0;
  if (operation == "or") return a | b;
  return operation == "xor" ? a ^ b : a & b;
}

/// The objects with an area from least to most, or from least up if most is 0.
Image keep(const Image& mask, int connectivity, double least, double most,
           const std::string& border) {
  cv::Mat_<int> labels;
  cv::Mat_<int> stats;
  Image centroids;
  cv::connectedComponentsWithStats(mask > 0, labels, stats, centroids, connectivity);
  const cv::Rect allowed =
      border == "inside" ? cv::Rect(1, 1, mask.cols - 2, mask.rows - 2) : cv::Rect({}, mask.size());
  for (int& label : labels) {
    const cv::Rect box(stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3));
    const int area = stats(label, cv::CC_STAT_AREA);
    if (area < least || (most > 0 && area > most) || (box & allowed) != box) label = 0;
  }
  return labels > 0;
}

Image fill(const Image& mask, double most) {
  return combine(mask, keep(mask == 0, 4, 0, most, "inside"), "or");
}

/// Wu's algorithm numbers them in the order of their first pixels.
Image objects(const Image& mask, int connectivity, double least) {
  Image labels;
  const int count = cv::connectedComponents(keep(mask, connectivity, least, 0, "anywhere"), labels,
                                            connectivity, CV_32S, cv::CCL_WU);
  if (count <= 65536) labels.convertTo(labels, CV_16U);
  return labels;
}

Image page(const Image& mask) { return mask == 0; }

Image process(const Image& source) { return source; }

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error(std::string("usage: ") + argv[0] + " INPUT OUTPUT");
  cv::ipp::setUseIPP(false);  // IPP rounds differently.
  const std::string output = argv[2];
  const Image result = process(load(argv[1]));
  if (result.depth() == CV_32S && output.find(".tif") == std::string::npos)
    throw std::runtime_error("so many labels need an OUTPUT that ends in .tif");
  if (!cv::imwrite(output, result)) throw std::runtime_error("cannot write " + output);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
