// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/device.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace gr::gpudsp {

std::shared_ptr<char> map_host_twice(std::size_t bytes)
{
    const auto check = [&](bool succeeded) {
        if (!succeeded)
            throw device_error(fmt::format(
                "cannot map a ring of {} bytes in host memory: {}; free some memory or "
                "lower the block's max_output_buffer",
                bytes, std::generic_category().message(errno)));
    };

    void* span = mmap(nullptr, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check(span != MAP_FAILED);
    std::shared_ptr<char> ring(static_cast<char*>(span),
                               [bytes](char* base) { munmap(base, 2 * bytes); });

    const int file = memfd_create("gpudsp ring", MFD_CLOEXEC);
    check(file >= 0);
    const auto map_at = [&](char* address) {
        return mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                    0) != MAP_FAILED;
    };
    const bool mapped = ftruncate(file, static_cast<off_t>(bytes)) == 0 &&
                        map_at(ring.get()) && map_at(ring.get() + bytes);
    close(file); // the mappings keep it alive
    check(mapped);
    return ring;
}

} // namespace gr::gpudsp
