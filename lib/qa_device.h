// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

#include <cstdlib>
#include <vector>

namespace gr::gpudsp {

/// The device that qa_native.py names for this run.
inline device& device_under_test()
{
    const char* name = std::getenv("GPUDSP_TEST_DEVICE");
    return choose_device(name != nullptr ? name : "cpu");
}

template <class T>
void upload(stream& queue, const std::vector<T>& from, buffer<T>& to)
{
    queue.upload(to.reserve(from.size()), from.data(), from.size() * sizeof(T));
    queue.synchronize();
}

template <class T>
void append_download(stream& queue, const T* from, int64_t count, std::vector<T>& to)
{
    to.resize(to.size() + count);
    queue.download(to.data() + to.size() - count, from, count * sizeof(T));
    queue.synchronize();
}

} // namespace gr::gpudsp
