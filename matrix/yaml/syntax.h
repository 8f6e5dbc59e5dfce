// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <string_view>

#include "matrix/yaml/source.h"

// What yaml-cpp does not say: where exactly a value starts and ends.
namespace assay::matrix::yaml {

std::size_t indentation(std::string_view line);

/// The length of the line at `offset` and of those that continue it, which are indented further.
std::size_t block_length(const Source& source, std::size_t offset);

/// The text in the quotes that open at `offset`. Throws UserError if they are not closed.
Span quoted_span(const Source& source, std::size_t offset);

/// Where the value that is marked at `offset` starts, past its `&anchor` if it has one.
std::size_t skip_anchor(const Source& source, std::size_t offset);

/// The characters from `offset` up to a blank or punctuation.
Span token_span(const Source& source, std::size_t offset);

/// The last character before `offset` that is not blank.
Span span_before(const Source& source, std::size_t offset);

/// How the scalar `value` is written at `offset`. Throws UserError if its quote is not closed.
Span scalar_span(const Source& source, std::size_t offset, std::string_view value);

/// `~` or a spelling of `null` if it stands at `offset`, as a key only if `is_key`. Else empty.
std::string_view null_word_at(const Source& source, std::size_t offset, bool is_key);

}  // namespace assay::matrix::yaml
