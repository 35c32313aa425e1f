// SPDX-License-Identifier: GPL-3.0-or-later
// PDWs as SigMF annotations, merged into a metadata file when the stream pauses or ends.

#include "io/iq_recording.h"
#include "io/sigmf_document.h"
#include "io/sigmf_writer.h"
#include "io/spool.h"

namespace gr::gpudsp {
namespace {

using annotation = sigmf_document::annotation;

bool is_edge_key(const std::string& key)
{
    return key == "core:freq_lower_edge" || key == "core:freq_upper_edge";
}

bool has_measured_edges(const json& entry)
{
    const auto number = [&](const char* key) {
        const json value = entry.value(key, json());
        return value.is_number() ? value.get<double>() : 0;
    };
    const double middle = number("gpudsp:frequency_hz");
    const double half = static_cast<float>(number("gpudsp:bandwidth_hz")) / 2;
    return number("core:freq_lower_edge") == middle - half &&
           number("core:freq_upper_edge") == middle + half;
}

/// Whether it is ours, with nothing that a user has changed or added.
bool is_untouched(const json& entry, int64_t start)
{
    const json own_start = entry.value("gpudsp:start_sample", json());
    const auto items = entry.items();
    return own_start.is_number_unsigned() &&
           entry.value("gpudsp:stream_start", json(0)) ==
               start - own_start.get<int64_t>() &&
           entry.value("core:sample_count", json()) ==
               entry.value("gpudsp:width_samples", json()) &&
           entry.value("core:label", json()) == "pulse" && has_measured_edges(entry) &&
           std::count_if(items.begin(), items.end(), [](const auto& item) {
               return !is_measured_key(item.key()) && !is_edge_key(item.key());
           }) == 3;
}

/// If `old` is the same pulse from an earlier run, gives it the new measurements and
/// leaves it whatever a user has added.
bool update(annotation& old, std::string_view text)
{
    json entry = json::parse(old.text);
    const json fresh =
        json::parse(text.substr(0, text.size() - sigmf_writer::separator.size()));
    for (const char* key :
         { "core:sample_count", "gpudsp:width_samples", "gpudsp:channel" })
        if (entry.value(key, json()) != fresh.value(key, json()))
            return false;
    const bool renews_edges = has_measured_edges(entry);
    for (auto item = entry.begin(); item != entry.end();)
        item = is_measured_key(item.key()) || (renews_edges && is_edge_key(item.key()))
                   ? entry.erase(item)
                   : std::next(item);
    for (const auto& [key, value] : fresh.items())
        if (!entry.contains(key))
            entry[key] = value;
    old.text = entry.dump();
    return true;
}

class annotation_output final : public pdw_output
{
public:
    explicit annotation_output(const std::string& path) : d_path(path), d_words(path)
    {
        read_document(path, [](const json&, int64_t) { return false; });
    }

    void check(const pdw_origin& origin) const override
    {
        if (origin.recording && origin.recording->chosen().repeat)
            throw parameter_error(
                "annotations would lie past the end of a recording that "
                "repeats; leave repeat off, or write another format");
        if (const auto held = read_document(d_path, nullptr); held && origin.recording)
            is_document_of(*held, d_path, *origin.recording);
    }

    void begin(const pdw_origin& origin) override
    {
        d_origin = origin;
        d_settled_to = 0;
        d_channel.reset();
        if (origin.recording && origin.recording->layout().channels > 1)
            d_channel = origin.recording->chosen().channel.value_or(0);
    }

    void write(const pdw* words, int64_t count) override
    {
        if (d_words.size() == 0) {
            d_origin.sample_rate = words->sample_rate_hz;
            d_first_word = *words;
            d_latest_start = INT64_MIN;
            d_in_order = true;
        }
        for (const pdw* word = words; word < words + count; ++word)
            d_in_order &=
                std::exchange(d_latest_start, word->start_sample) <= word->start_sample;
        d_words.add(words, count);
    }

    void settle(bool whole) override
    {
        if (d_words.size() == 0 && !whole)
            return;
        auto held = read_all_but_outdated();
        if (!held) {
            held = new_document(d_path, d_origin);
            add_start_time(held->captures);
        }
        sigmf_writer writer(whole ? d_path : d_path + ".partial", held->rest);
        writer.begin_list("captures");
        for (const json& capture : held->captures)
            writer.add_entry(capture);
        writer.begin_list("annotations");
        merge(*held, writer);
        writer.commit();
        if (d_words.size() > 0)
            d_settled_to = d_latest_start + 1;
        d_words.clear();
    }

private:
    int64_t offset() const
    {
        return d_origin.recording ? d_origin.recording->chosen().offset : 0;
    }

    /// An earlier run's pulses give way to this one's, where it has searched the same
    /// samples of the same recording.
    std::optional<sigmf_document> read_all_but_outdated() const
    {
        const auto head = read_document(d_path, nullptr);
        if (!head)
            return std::nullopt;
        const int64_t base = head->first_index + offset();
        const bool is_known =
            d_origin.recording && is_document_of(*head, d_path, *d_origin.recording);
        const int64_t searched = is_known ? d_origin.samples_searched() : 0;
        const json channel = d_channel ? json(*d_channel) : json();
        return read_document(d_path, [&](const json& entry, int64_t start) {
            return start - base < d_settled_to || start - base >= searched ||
                   !is_untouched(entry, start) ||
                   entry.value("gpudsp:channel", json()) != channel;
        });
    }

    /// As the PDWs have it, since a setting may have given it.
    void add_start_time(std::vector<json>& captures) const
    {
        const utc_time start = later_by(time_of_start_sample(d_first_word),
                                        -(d_first_word.start_sample + offset()),
                                        d_origin.sample_rate.value_or(NAN));
        const bool follows_gap = (d_first_word.flags & pulse_flag::gap) != 0;
        if (captures.size() == 1 && !follows_gap &&
            start.nanoseconds != utc_time::unknown)
            captures[0]["core:datetime"] = text::show(start);
    }

    void merge(sigmf_document& held, sigmf_writer& writer)
    {
        const int64_t base = held.first_index + offset();
        auto old = held.annotations.begin();
        const auto add_old_before = [&](int64_t start) {
            for (; old != held.annotations.end() && old->start < start; ++old)
                writer.add(old->text.append(sigmf_writer::separator));
        };
        const auto add_batch = [&](std::vector<pdw>& words) {
            if (!d_in_order)
                std::stable_sort(words.begin(), words.end(),
                                 [](const pdw& a, const pdw& b) {
                                     return a.start_sample < b.start_sample;
                                 });
            auto word = words.begin();
            const auto print = [&](value_printer& printer, int64_t row, char* to) {
                return print_annotation(printer, words[row],
                                        base + words[row].start_sample, d_channel, to);
            };
            const auto add_new = [&](std::string_view text) {
                while (!text.empty() && old != held.annotations.end()) {
                    const int64_t start = base + (word++)->start_sample;
                    const auto entry = text.substr(0, text.find(sigmf_writer::separator) +
                                                          sigmf_writer::separator.size());
                    text.remove_prefix(entry.size());
                    add_old_before(start);
                    auto same = old;
                    while (same != held.annotations.end() && same->start == start &&
                           !update(*same, entry))
                        ++same;
                    if (same == held.annotations.end() || same->start != start)
                        writer.add(entry);
                }
                writer.add(text);
            };
            d_rows(static_cast<int64_t>(words.size()), annotation_bytes, print, add_new);
        };
        if (d_in_order)
            d_words.read(add_batch);
        else
            d_words.read(add_batch, d_words.size());
        add_old_before(INT64_MAX);
    }

    std::string d_path;
    spool<pdw> d_words;
    pdw_origin d_origin;
    std::optional<int64_t> d_channel;
    pdw d_first_word{};
    int64_t d_settled_to = 0; ///< this stream's pulses before it are in the file
    int64_t d_latest_start = 0;
    bool d_in_order = true;
    row_printer d_rows;
};

} // namespace

std::unique_ptr<pdw_output> make_annotation_output(const std::string& path)
{
    return std::make_unique<annotation_output>(path);
}

} // namespace gr::gpudsp
