// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a profile adds up. metered_call feeds it.

#include "compute/device.h"

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <random>
#include <vector>

namespace gr::gpudsp {

using profile_clock = std::chrono::steady_clock;

inline double in_seconds(profile_clock::duration length)
{
    return std::chrono::duration<double>(length).count();
}

enum class activity { kernels, upload, download, range };

struct spread {
    int64_t count = 0;
    double total = 0;
    double least = 0;
    double most = 0;

    /// The total counts it `weight` times.
    void add(double value, double weight = 1);
};

struct meter_reading {
    struct transfers {
        uint64_t bytes = 0;
        double seconds = 0;
    };

    struct range {
        int64_t calls = 0;
        double host_seconds = 0;
        double device_seconds = 0;
    };

    std::string name;
    std::string device;
    spread batches;
    int64_t timed_batches = 0;
    spread kernel_seconds;   ///< of each batch
    double host_seconds = 0; ///< without the set-up and the waits for a device
    double setup_seconds = 0;
    transfers to_device;
    transfers to_host;
    int64_t pooled_bytes[2]{}; ///< the most, by memory_kind
    std::map<std::string, range> ranges;
    profile_clock::time_point first = profile_clock::time_point::max();
    profile_clock::time_point last = profile_clock::time_point::min();
};

/// A stretch of one stream's work.
struct timed_span {
    activity kind;
    std::shared_ptr<timestamp> from;
    std::shared_ptr<timestamp> to;
    std::string range;
};

/// What one call has done.
struct call_record {
    profile_clock::time_point began;
    profile_clock::duration waited{}; ///< set-up included
    profile_clock::duration setup{};
    int64_t batch = 0;  ///< with none, the call is part of the next batch
    int64_t weight = 0; ///< from meter::next_weight()
    uint64_t uploaded = 0;
    uint64_t downloaded = 0;
    int64_t pooled_bytes[2]{};
    std::vector<timed_span> spans;
};

/// The totals of one block or array function. Safe from any thread.
class meter
{
public:
    meter(const std::string& name, const std::string& device);

    /// Timestamps on a GPU cost as much as a short batch. So where batches come fast, one
    /// now and then is timed, and stands for those since the last. This is their number,
    /// or 0.
    int64_t next_weight() const { return d_next_weight; }

    void add(call_record&& call);
    void add_range(const std::string& name, double host_seconds);

    /// Call once queued work has ended, which may be long after the last call.
    void note_end();

    /// Waits for the work that is still queued.
    meter_reading read();

private:
    struct queued_span : timed_span {
        int64_t batch_number;
        double weight;
    };

    void choose_next_weight(profile_clock::time_point now);

    /// Takes in the spans that the device has finished.
    void collect(bool wait);

    std::mutex d_mutex;
    meter_reading d_reading;
    std::deque<queued_span> d_queued;

    std::atomic<int64_t> d_next_weight = 1;
    int64_t d_latest_timed = 0; ///< these two count batches
    int64_t d_next_timed = 1;
    std::minstd_rand d_random;

    // The batch whose spans are being taken in.
    int64_t d_open_batch = 0;
    double d_open_seconds = 0;
    double d_open_weight = 1;
};

/// The meters of one profile. There is one profile at a time.
class meter_set
{
public:
    virtual ~meter_set() = default;

    /// Null while nothing is being profiled.
    static std::shared_ptr<meter_set> current();

    /// Throws a parameter_error if another set is current.
    static void begin(const std::shared_ptr<meter_set>& meters);
    static void end(const meter_set& meters);

    std::shared_ptr<meter> meter_of(const std::string& name, const std::string& device);

    /// For ranges outside any call.
    meter& outside() { return d_outside; }

    std::vector<meter_reading> read();

private:
    std::mutex d_mutex;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<meter>> d_meters;
    meter d_outside{ "", "" };
};

} // namespace gr::gpudsp
