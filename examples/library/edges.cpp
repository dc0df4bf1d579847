// Finds the edges, the Otsu level and the objects of the image that it is given.

#include <iostream>
#include <limen/opencv.hpp>
#include <opencv2/imgcodecs.hpp>

int main(int argc, char** argv) try {
  const cv::Mat image =
      cv::imread(argc > 1 ? argv[1] : "", cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH);

  const cv::Mat edges = limen::canny(image, 50, 100);
  double level = 0;
  limen::otsu(image, &level);
  limen::Pipeline count("count");
  limen::apply(count, image);

  std::cout << cv::countNonZero(edges) << " edge pixels, level " << level << ", "
            << count.value("objects.count") << " objects\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
