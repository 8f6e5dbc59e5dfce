// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace assay::matrix {

/// A cell as numbers: for each axis, the position of its value.
using Row = std::vector<std::size_t>;

/// In a Row, an axis that has no value yet.
constexpr std::size_t unset = SIZE_MAX;

/// A selector's alternative as numbers: for each axis that it names, which values match.
using Box = std::map<std::size_t, std::vector<bool>>;

/// The rows that lie in some wanted box and in no excluded one, held without listing them.
///
/// Axes that no box ties together are independent, so they fall into groups. Each group is a
/// decision diagram: a path from its root picks a value for each of its axes, and every path is
/// part of a row.
class Space {
 public:
  /// `sizes` has each axis's number of values. Nothing if the boxes are too entangled to resolve.
  static std::optional<Space> make(const std::vector<std::size_t>& sizes,
                                   const std::vector<Box>& wanted,
                                   const std::vector<Box>& excluded);

  const std::vector<std::size_t>& sizes() const { return sizes_; }
  /// Saturates.
  std::uint64_t count() const { return count_; }
  /// Every row, in no particular order. Check `count` first.
  std::vector<Row> rows() const;

  /// Whether some row agrees with `row`, which may have unset axes, on all axes tied to `axis`.
  bool allows(const Row& row, std::size_t axis) const;
  /// As above, and adds the number of nodes that it visited to `work`.
  bool allows(const Row& row, std::size_t axis, std::uint64_t& work) const;
  bool contains(const Row& row) const;

 private:
  class Builder;
  struct Node {
    std::size_t axis = unset;       ///< Unset where a path ends.
    std::vector<std::size_t> next;  ///< For each value a node, or unset if no row goes that way.
    std::uint64_t count = 0;        ///< Paths from here.
  };

  Space() = default;
  bool has_path(std::size_t node, const Row& row, std::vector<bool>& tried,
                std::uint64_t& work) const;
  void list(std::size_t rank, Row& row, std::vector<std::size_t>& positions,
            std::vector<Row>& rows) const;

  std::vector<std::size_t> sizes_;
  std::vector<std::size_t> order_;     ///< The axes, as paths pass them.
  std::vector<std::size_t> group_of_;  ///< For each axis, the first axis of its group.
  std::vector<std::size_t> roots_;     ///< By a group's first axis.
  std::vector<Node> nodes_;
  std::uint64_t count_ = 0;
};

}  // namespace assay::matrix
