// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

namespace gr::gpudsp {

struct memory_block {
    std::shared_ptr<char> data; ///< returns to the pool with its last owner
    std::size_t bytes = 0;
};

/// At least `bytes`, rounded up to a power of two. No work may be using the memory when
/// its last owner lets go.
memory_block pooled_memory(device& owner, memory_kind kind, std::size_t bytes);

/// Working memory of one stream, which only ever grows.
template <class T>
class buffer
{
public:
    explicit buffer(stream& user, memory_kind kind = memory_kind::device)
        : d_stream(user), d_kind(kind)
    {
    }
    buffer(const buffer&) = delete;
    buffer& operator=(const buffer&) = delete;

    ~buffer()
    {
        if (d_block.data)
            d_stream.settle();
        d_stream.pooled_bytes(d_kind) -= static_cast<int64_t>(d_block.bytes);
    }

    T* data() const { return reinterpret_cast<T*>(d_block.data.get()); }
    int64_t capacity() const { return static_cast<int64_t>(d_block.bytes / sizeof(T)); }

    /// Makes room for `count` items. Only the first `kept` survive a move.
    T* reserve(int64_t count, int64_t kept = 0)
    {
        if (count > capacity()) {
            auto larger = pooled_memory(d_stream.owner(), d_kind, count * sizeof(T));
            if (d_block.data) {
                d_stream.copy(larger.data.get(), data(), kept * sizeof(T));
                d_stream.synchronize();
            }
            d_stream.pooled_bytes(d_kind) +=
                static_cast<int64_t>(larger.bytes - d_block.bytes);
            d_block = std::move(larger);
        }
        return data();
    }

private:
    stream& d_stream;
    memory_kind d_kind;
    memory_block d_block;
};

/// One value that kernels write and the host then reads.
template <class T>
class readback
{
public:
    explicit readback(stream& user)
        : d_stream(user), d_device(user), d_host(user, memory_kind::pinned)
    {
        d_device.reserve(1);
        d_host.reserve(1);
    }

    T* on_device() const { return d_device.data(); }

    /// Starts the download.
    void request() { d_stream.download(d_host.data(), d_device.data(), sizeof(T)); }

    /// Waits for the stream, and with it for the latest request().
    const T& get()
    {
        d_stream.synchronize();
        return *d_host.data();
    }

private:
    stream& d_stream;
    buffer<T> d_device;
    buffer<T> d_host;
};

} // namespace gr::gpudsp
