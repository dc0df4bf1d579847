#include "core/engine/result_cache.hpp"

#include <format>

namespace limen {

std::vector<ResultKey> resultKeys(const Recipe& recipe, std::uint64_t sourceId) {
  std::vector<ResultKey> keys;
  for (const Stage& stage : recipe.stages) {
    std::string description(stage.type->name);
    for (const Setting& setting : stage.settings)
      description += setting ? std::format(" {}", *setting) : " auto";
    for (const Port& input : stage.inputs) {
      const Port& origin = recipe.resolve(input);
      description += std::format(
          " {}.{}", origin.isSource() ? sourceId : keys.at(recipe.indexOf(origin.stage)),
          origin.output);
    }
    keys.push_back(std::hash<std::string>()(description));
  }
  return keys;
}

ResultCache::Result ResultCache::find(ResultKey key) {
  const auto found = byKey_.find(key);
  if (found == byKey_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->result;
}

void ResultCache::insert(ResultKey key, Result result) {
  erase(key);
  std::size_t size = sizeof(StageResult);
  for (const Value& output : result->outputs) {
    size += output.image.bytes();
    if (const auto* objects = std::get_if<Objects>(&output.detail))
      size += objects->count * sizeof(ObjectStats) + output.intensities.bytes();
  }
  if (size > budget_) return;
  while (bytes_ + size > budget_) erase(entries_.back().key);
  entries_.push_front({key, std::move(result), size});
  byKey_[key] = entries_.begin();
  bytes_ += size;
}

void ResultCache::clear() {
  entries_.clear();
  byKey_.clear();
  bytes_ = 0;
}

void ResultCache::erase(ResultKey key) {
  const auto found = byKey_.find(key);
  if (found == byKey_.end()) return;
  bytes_ -= found->second->bytes;
  entries_.erase(found->second);
  byKey_.erase(found);
}

}  // namespace limen
