#include "audit.h"

#include <algorithm>
#include <spirv/unified1/spirv.h>

static bool divides_by_variable(const Stage &stage)
{
    std::set<uint32_t> constants;
    bool found = false;
    for_each_instruction(stage.words, [&](uint32_t opcode, const uint32_t *operands, size_t) {
        switch (opcode) {
        case SpvOpConstant:
        case SpvOpConstantComposite: constants.insert(operands[1]); break;
        case SpvOpUDiv:
        case SpvOpSDiv:
        case SpvOpUMod:
        case SpvOpSRem:
        case SpvOpSMod: found |= !constants.count(operands[3]);
        }
    });
    return found;
}

bool needs_audit(const std::vector<Stage> &stages, const Interface &interface)
{
    return std::any_of(stages.begin(), stages.end(), divides_by_variable) ||
           std::any_of(interface.descriptors.begin(), interface.descriptors.end(),
                       [](const auto &entry) { return entry.second.count > 1; });
}

Audit audit_original(Renderer &renderer, const std::vector<Stage> &stages)
{
    const VkPipeline pipeline = renderer.compile(stages);
    Audit audit;
    for (unsigned scene = 0; scene < Scene::COUNT; scene++) {
        const auto complaint_without = [&](const std::set<Resources::Element> &unbound) {
            renderer.draw(pipeline, scene, unbound);
            return renderer.device.take_complaint();
        };
        if (const std::string complaint = complaint_without({}); !complaint.empty()) {
            audit.complaint = complaint;
            continue;
        }
        std::set<Resources::Element> &unbound = audit.unbound[scene];
        for (const Resources::Element element : renderer.array_elements())
            if (complaint_without({element}).empty())
                unbound.insert(element);
    }
    return audit;
}

void audit_linked(Renderer &renderer, const std::vector<Stage> &stages, const Audit &original)
{
    const VkPipeline pipeline = renderer.compile(stages);
    for (const auto &[scene, unbound] : original.unbound) {
        renderer.draw(pipeline, scene, unbound);
        renderer.device.check();
    }
}
