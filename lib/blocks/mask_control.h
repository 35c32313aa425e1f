// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectral/mask.h"

#include <mutex>

namespace gr::gpudsp {

/// The mask's settings, between the threads that change them and the block's own.
class mask_control
{
public:
    explicit mask_control(const mask_options& settings)
        : d_settings(settings), d_rule(settings)
    {
    }

    /// Keeps the old value if the new one is out of range.
    template <class Value>
    void set(Value mask_options::*member, Value value)
    {
        const std::lock_guard lock(d_mutex);
        mask_options changed = d_settings;
        changed.*member = value;
        d_rule = mask_rule(changed);
        d_settings = changed;
    }

    mask_rule rule() const
    {
        const std::lock_guard lock(d_mutex);
        return d_rule;
    }

private:
    mutable std::mutex d_mutex;
    mask_options d_settings;
    mask_rule d_rule;
};

} // namespace gr::gpudsp
