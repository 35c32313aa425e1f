// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>
#include <string>

namespace gr::gpudsp::kernels {

/// The code that an earlier process made for `key`, or else `make`'s, which is stored. A
/// cache that is damaged or cannot be written only costs time.
std::string cached(const std::string& key, const std::function<std::string()>& make);

} // namespace gr::gpudsp::kernels
