#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/bands.hpp"
#include "kernels/cpu/bit_plane.hpp"
#include "kernels/cpu/context.hpp"
#include "kernels/rules/objects.hpp"

namespace limen::cpu {

/// The connected components of a bit plane, for labelling and for hysteresis on long chains.
///
/// Each strip's runs are joined into pieces in parallel, then the pieces across the seams.
class Components {
 public:
  Components(Context context, Size size, const BitPlane& plane, Connectivity connectivity);

  std::int32_t count() const { return count_; }
  std::int32_t pieceCount() const { return static_cast<std::int32_t>(componentOfPiece_.size()); }
  std::int32_t firstPieceOf(Strip strip) const { return parts_[strip.index].firstPiece; }
  std::int32_t componentOf(std::int32_t piece) const { return componentOfPiece_[piece]; }
  /// For each piece of a strip, its component. Both count from 0, in the order of their first runs.
  std::span<const std::int32_t> componentsOf(Strip strip) const;

  /// Calls `visit(band, pieces)` down a strip, with the piece of each of the band's runs. The
  /// entries may be overwritten, and a vector's worth either side of them may be read.
  template <class Visit>
  void forBands(Strip strip, Visit visit) const {
    const Part& part = parts_[strip.index];
    for (std::size_t band = 0; band + 1 < part.firstRuns.size(); ++band) {
      visit(bandOf(strip, static_cast<int>(band)),
            std::span(part.pieces() + part.firstRuns[band],
                      part.pieces() + part.firstRuns[band + 1]));
    }
  }

 private:
  struct Part {
    static constexpr int kMargin = 16;

    std::vector<std::int32_t> firstRuns;  ///< Of each band, and the total.
    Buffer storage;
    std::int32_t pieceCount = 0;
    std::int32_t firstPiece = 0;

    std::int32_t* pieces() const { return static_cast<std::int32_t*>(storage.get()) + kMargin; }
  };

  struct Contact {
    std::int32_t lower;
    std::int32_t upper;
  };

  Band bandOf(Strip strip, int index) const;
  /// Lists the pairs of runs that touch between two bands, from left to right.
  Contact* findContacts(const Band& upper, const Band& lower, Contact* out) const;
  void joinWithin(BufferPool& pool, Strip strip);
  void joinSeams(Context context, Size size);

  const BitPlane& plane_;
  int rows_;
  std::vector<Part> parts_;
  std::vector<std::int32_t> componentOfPiece_;
  std::int32_t count_ = 0;
};

}  // namespace limen::cpu
