// SPDX-License-Identifier: Apache-2.0
// Runs the calls in a file on each CPU back end. check.py describes the format.

#include <fstream>
#include <iostream>
#include <sstream>

#include "core/text.h"
#include "formulas/request.h"
#include "oprt/autograd.h"
#include "oprt/backend.h"
#include "oprt/error.h"

namespace oprt::formulas {
namespace {

template <class T>
std::vector<T> read_numbers(std::istream& line) {
  std::vector<T> numbers;
  for (T number{}; line >> number;) numbers.push_back(number);
  return numbers;
}

Tensor read_tensor(std::istream& line) {
  const auto lengths = read_numbers<std::int64_t>(line);
  line.clear();
  line.ignore();  // The colon.
  return Tensor::from(Shape(lengths), read_numbers<float>(line));
}

std::vector<Tensor> outputs_and_gradients(const Request& request) {
  if (request.watched.empty()) return call_operator(request);
  Tape tape(request.watched);
  std::vector<Tensor> results = call_operator(request);
  std::vector<std::pair<Tensor, Tensor>> weighted;
  weighted.reserve(request.output_gradients.size());
  for (const Tensor& gradient : request.output_gradients) {
    weighted.emplace_back(results.at(weighted.size()), gradient);
  }
  const Gradients gradients = tape.gradients_of(weighted);
  for (const Tensor& x : request.watched) results.push_back(gradients[x]);
  return results;
}

void answer(const Request& request, std::ostream& out) {
  try {
    for (const Tensor& result : outputs_and_gradients(request)) {
      const std::vector<double> values = result.to_doubles();
      for (const std::int64_t length : result.shape()) out << length << ' ';
      out << ':';
      for (const double value : values) out << ' ' << to_text(value);
      out << '\n';
    }
  } catch (const Error& error) {
    out << "error " << error.message() << '\n';
  }
  out << "end\n";
}

void answer_all(const std::string& requests, const std::string& folder, Backend backend) {
  const BackendScope scope(backend);
  std::ifstream in(requests);
  std::ofstream out(concat(folder, "/", to_string(backend)));
  while (const auto request = Request::read(in)) answer(*request, out);
  if (!in.eof()) throw Error(concat("cannot read ", requests));
  if (!out.flush()) throw Error(concat("cannot write in ", folder));
}

}  // namespace

std::optional<Request> Request::read(std::istream& in) {
  Request request;
  for (std::string text; std::getline(in, text);) {
    std::istringstream line(text);
    std::string word;
    line >> word;
    if (word == "call") {
      line >> request.name;
      return request;
    }
    if (word == "input" || word == "watch") {
      request.inputs.push_back(read_tensor(line));
      if (word == "watch") request.watched.push_back(request.inputs.back());
    } else if (word == "gradient") {
      request.output_gradients.push_back(read_tensor(line));
    } else if (word == "option" && line >> word) {
      request.options_[word] = read_numbers<double>(line);
    } else {
      throw Error(concat("a request has the unknown word '", word, "'"));
    }
  }
  return std::nullopt;
}

Tensor Request::operator[](std::size_t input) const {
  return input < inputs.size() ? inputs[input] : Tensor();
}

}  // namespace oprt::formulas

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: oprt_formulas REQUESTS FOLDER\n";
    return 2;
  }
  try {
    for (const auto backend : {oprt::Backend::reference, oprt::Backend::onednn}) {
      if (is_available(backend)) oprt::formulas::answer_all(argv[1], argv[2], backend);
    }
  } catch (const std::exception& error) {
    std::cerr << "oprt_formulas: error: " << error.what() << '\n';
    return 3;
  }
}
