#pragma once

#include <algorithm>
#include <vector>

namespace shakedown {

/// Removes chunks of `items`, halving the chunk size down to 1, while `is_failing` stays true of the rest. It must be
/// true of `items`. The result is not empty.
template <class Item, class Predicate>
std::vector<Item> minimize_batch(std::vector<Item> items, const Predicate& is_failing) {
  for (std::ptrdiff_t chunk_size = std::ssize(items) / 2; chunk_size > 0; chunk_size /= 2)
    for (std::ptrdiff_t index = 0; index < std::ssize(items);) {
      std::vector<Item> rest = items;
      rest.erase(rest.begin() + index, rest.begin() + std::min(index + chunk_size, std::ssize(rest)));
      if (!rest.empty() && is_failing(rest))
        items = std::move(rest);
      else
        index += chunk_size;
    }
  return items;
}

} // namespace shakedown
