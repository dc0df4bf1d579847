// Takes the place of gpu_peers.cu in a build without NPP.

#include "kernels/rules/numbers.hpp"
#include "tests/bench/peer.hpp"

namespace limen::bench {

std::unique_ptr<Peer> npp() { return nullptr; }

double gpuFloorMilliseconds(std::size_t /*bytes*/) { return kNaN; }

}  // namespace limen::bench
