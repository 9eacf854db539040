#include "picture.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>

static bool is_nontrivial_plane(const Plane &plane)
{
    size_t drawn = 0;
    std::set<std::vector<double>> colors;
    for (auto pixel = plane.values.begin(); pixel != plane.values.end(); pixel += plane.channels) {
        std::vector<double> color(pixel, pixel + plane.channels);
        if (std::all_of(color.begin(), color.end(), [](double value) { return value == CLEAR; }) ||
            !std::all_of(color.begin(), color.end(), [](double value) { return std::isfinite(value); }))
            continue;
        for (double &value : color)
            value = std::round(value * 256);
        if (colors.size() < 16)
            colors.insert(color);
        drawn++;
    }
    return plane.is_picture && drawn * 20 >= plane.values.size() / plane.channels && colors.size() >= 16;
}

bool is_nontrivial(const Picture &picture)
{
    return std::any_of(picture.begin(), picture.end(), is_nontrivial_plane);
}

static double error_between(double before, double after)
{
    if (before == after || (std::isnan(before) && std::isnan(after)))
        return 0;
    if (!std::isfinite(before) || !std::isfinite(after))
        return INFINITY;
    return std::abs(after - before) / std::max(1.0, std::abs(before));
}

static void add_plane(const Plane &before, const Plane &after, double allowed_error, Difference &difference)
{
    size_t outliers = 0, first = 0;
    for (size_t pixel = 0; pixel < before.values.size(); pixel += before.channels) {
        const auto error_at = [&](size_t at) { return error_between(before.values[at], after.values[at]); };
        size_t worst = pixel;
        for (size_t at = pixel + 1; at < pixel + before.channels; at++)
            worst = error_at(at) > error_at(worst) ? at : worst;
        if (error_at(worst) <= allowed_error)
            difference.largest_error = std::max(difference.largest_error, error_at(worst));
        else if (outliers++ == 0)
            first = worst;
    }
    if (outliers > difference.outliers) {
        char values[64];
        std::snprintf(values, sizeof values, "%.9g became %.9g", before.values[first], after.values[first]);
        difference.outliers = outliers;
        difference.example = before.name + ", pixel " + std::to_string(first / before.channels) + ", channel " +
                             std::to_string(first % before.channels) + ": " + values;
    }
}

void add_difference(const Picture &before, const Picture &after, double allowed_error, Difference &difference)
{
    for (size_t plane = 0; plane < before.size(); plane++)
        add_plane(before[plane], after[plane], allowed_error, difference);
}
