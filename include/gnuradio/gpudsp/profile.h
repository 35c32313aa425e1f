// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <chrono>
#include <memory>
#include <string>

namespace gr::gpudsp {

class flowgraph_watch;
class timestamp;

/// Measures the blocks and array functions of this process, from its making to finish().
/// There is one at a time. docs/profiling.md describes the report.
class GPUDSP_API profiler
{
public:
    profiler();
    ~profiler();
    profiler(const profiler&) = delete;
    profiler& operator=(const profiler&) = delete;

    /// Ends the profile, and returns it as JSON.
    std::string finish();

private:
    std::shared_ptr<flowgraph_watch> d_watch;
};

/// Names the time that it lives, for a profile and for Nsight. Within a block's work it
/// also times what is queued on that block's stream. Destroy it on the thread that made
/// it.
class GPUDSP_API named_range
{
public:
    explicit named_range(std::string name);
    ~named_range();
    named_range(const named_range&) = delete;
    named_range& operator=(const named_range&) = delete;

private:
    std::string d_name;
    std::chrono::steady_clock::time_point d_began;
    std::shared_ptr<timestamp> d_from;
};

} // namespace gr::gpudsp
