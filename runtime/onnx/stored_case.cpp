// SPDX-License-Identifier: Apache-2.0
#include "onnx/stored_case.h"

#include <algorithm>
#include <cmath>

#include "onnx/encoding.h"
#include "onnx/errors.h"
#include "onnx/files.h"

namespace oprt::onnx {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths entries_of(const fs::path& folder, std::string_view prefix = {}) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw Error(concat(folder.string(), ": cannot be listed: ", error.message()));
  Paths paths;
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with(prefix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool is_case(const fs::path& folder) {
  return fs::exists(fs::symlink_status(folder / "model.onnx")) || !find_data_sets(folder).empty();
}

void add_cases(const fs::path& folder, Paths& ancestors, Paths& cases) {
  if (is_case(folder)) {
    cases.push_back(folder);
    return;
  }
  const fs::path real = fs::canonical(folder);
  if (std::ranges::find(ancestors, real) != ancestors.end()) return;  // A loop of links.
  ancestors.push_back(real);
  for (const fs::path& entry : entries_of(folder)) {
    std::error_code ignored;
    if (fs::is_directory(entry, ignored)) add_cases(entry, ancestors, cases);
  }
  ancestors.pop_back();
}

template <class T, class Matches>
void require_all(const std::vector<T>& actual, const std::vector<T>& stored,
                 const Matches& matches) {
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!matches(actual[i], stored[i]) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return;
  throw Error(concat(wrong, " of ", stored.size(), " values differ; the first, at ", first, ", is ",
                     actual[first], " and should be ", stored[first]));
}

/// An error that nothing read must not be laid at the next case's door.
void drop_unread_errors() {
  try {
    wait_all();
  } catch (const Error&) {
    return;
  }
}

}  // namespace

Paths find_cases(const fs::path& folder) {
  Paths ancestors;
  Paths cases;
  try {
    add_cases(folder, ancestors, cases);
  } catch (const fs::filesystem_error& error) {
    throw Error(concat(error.path1().string(), ": cannot be listed: ", error.code().message()));
  }
  return cases;
}

Paths find_data_sets(const fs::path& folder) {
  return entries_of(folder, "test_data_set_");
}

std::vector<Tensor> load_tensors(const fs::path& data_set, std::string_view kind) {
  // By count, so that a gap in the numbers is an error rather than the end.
  const auto count =
      std::ranges::count(entries_of(data_set, concat(kind, "_")), ".pb", &fs::path::extension);
  std::vector<Tensor> tensors;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const fs::path file = data_set / concat(kind, "_", i, ".pb");
    tensors.push_back(at_place(file.string(), [&] { return decode_tensor(read_encoded(file)); }));
  }
  return tensors;
}

void require_match(const Tensor& actual, const Tensor& stored, const Tolerance& tolerance) {
  if (actual.dtype() != stored.dtype() || actual.shape() != stored.shape()) {
    throw Error(concat("is ", actual.dtype(), " ", actual.shape(), " and should be ",
                       stored.dtype(), " ", stored.shape()));
  }
  if (!is_floating(stored.dtype())) {
    require_all(actual.to_integers(), stored.to_integers(), std::equal_to());
    return;
  }
  const std::vector<double> wanted = stored.to_doubles();
  if (!wanted.empty() && std::ranges::all_of(wanted, [](double x) { return std::isnan(x); })) {
    throw Error("every stored value is NaN, so there is nothing to compare");
  }
  require_all(actual.to_doubles(), wanted, [&](double x, double y) {
    if (std::isnan(y)) return std::isnan(x);
    if (std::isinf(y)) return x == y;
    return std::abs(x - y) <= tolerance.absolute + tolerance.relative * std::abs(y);
  });
}

void check_data_set(const OnnxModel& model, const fs::path& data_set, const Tolerance& tolerance) {
  const std::vector<Tensor> actual = model.run(load_tensors(data_set, "input"));
  const std::vector<Tensor> stored = load_tensors(data_set, "output");
  if (stored.size() != actual.size()) {
    throw Error(concat(data_set.string(), ": holds ", stored.size(),
                       " outputs, but the model gives ", actual.size()));
  }
  for (std::size_t i = 0; i < stored.size(); ++i) {
    at_place(concat(data_set.string(), ": output ", quote(model.outputs()[i].name)),
             [&] { require_match(actual[i], stored[i], tolerance); });
  }
}

CaseResult check_case(const fs::path& folder, const Tolerance& tolerance) {
  CaseResult result{Verdict::passed, {}};
  try {
    const OnnxModel model = OnnxModel::load(folder / "model.onnx");
    const Paths data_sets = find_data_sets(folder);
    if (data_sets.empty()) throw Error(concat(folder.string(), ": has no test_data_set_N folder"));
    for (const fs::path& data_set : data_sets) check_data_set(model, data_set, tolerance);
    at_place(folder.string(), wait_all);
  } catch (const Unsupported& error) {
    result = {Verdict::unsupported, error.message()};
  } catch (const Error& error) {
    result = {Verdict::failed, error.message()};
  }
  drop_unread_errors();
  return result;
}

}  // namespace oprt::onnx
