// Finds undefined behaviour that a picture would not show: an integer division by zero, or the use of an
// unbound element in an array of descriptors. The validation layer instruments the shaders for this.
#pragma once

#include "renderer.h"

bool needs_audit(const std::vector<Stage> &stages, const Interface &interface);

struct Audit {
    // For each scene in which the original is well defined, the descriptors that it can do without.
    std::map<unsigned, std::set<Resources::Element>> unbound;
    // The layer's complaint about the original in some other scene.
    std::string complaint;
};

Audit audit_original(Renderer &renderer, const std::vector<Stage> &stages);

// Throws if the linked stages are undefined where the original was not.
void audit_linked(Renderer &renderer, const std::vector<Stage> &stages, const Audit &original);
