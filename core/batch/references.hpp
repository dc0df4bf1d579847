#pragma once

#include "core/batch/inputs.hpp"

namespace limen {

/// Finds what each input of a job is scored against.
class References {
 public:
  explicit References(const BatchJob& job) : job_(job) {}

  /// Empty if the job has none for it. In a folder, that of "a.png" is the image named "a", or
  /// "a_labels", or the one whose name goes on from "a" and is not that of another image beside
  /// the input. Throws FileError.
  std::filesystem::path of(const InputFile& input);

 private:
  /// The sorted names of a folder's images, kept while inputs come from one place.
  class Listing {
   public:
    /// Those named `stem`, or that and more after a separator.
    std::vector<std::string> namedAfter(const std::filesystem::path& folder, std::string_view stem);

   private:
    std::filesystem::path folder_;
    std::vector<std::string> names_;
  };

  const BatchJob& job_;
  Listing references_;
  Listing inputs_;
};

}  // namespace limen
