// Executable graphs: making, updating and launching them.
#include <algorithm>

#include "common/simulator/runtime/pools.hpp"
#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

constexpr unsigned long long kInstantiateFlags = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                                 cudaGraphInstantiateFlagDeviceLaunch |
                                                 cudaGraphInstantiateFlagUseNodePriority;

bool has_cycle(const CUgraph_st& graph) {
  return graph.order().size() != graph.nodes.size() ||
         std::ranges::any_of(graph.nodes, [](const auto& entry) {
           return entry.second.task.child && has_cycle(*entry.second.task.child);
         });
}

// Returns the work that must finish for the graph to have finished.
Tickets enqueue_graph(Runtime& state, const CUgraph_st& graph, const Tickets& before) {
  std::map<NodeNumber, Tickets> ends;
  Tickets all;
  for (const NodeNumber number : graph.order()) {
    const Node& node = graph.nodes.at(number);
    Tickets last = node.after.empty() ? before : Tickets{};
    for (const NodeNumber earlier : node.after)
      last.insert(ends[earlier].begin(), ends[earlier].end());
    if (node.task.child) last = enqueue_graph(state, *node.task.child, last);
    for (Work work : node.is_enabled ? node.task.steps : std::vector<Work>{}) {
      work.is_from_graph = true;
      if (work.type == Work::Type::allocate) {
        allocate_for_graph(state, work.to);
        continue;
      }
      if (work.type == Work::Type::release) disown_device_memory(state, work.to.address);
      last = {state.device.enqueue(std::move(work), std::move(last))};
    }
    all.insert(last.begin(), last.end());
    ends[number] = std::move(last);
  }
  return graph.nodes.empty() ? before : all;
}

// What the last launch allocated must have been freed, unless the graph is to do that itself.
void free_last_allocations(Runtime& state, const CUgraphExec_st& executable, Tickets& before) {
  for (const auto& [number, node] : executable.graph->nodes) {
    if (node.task.type != cudaGraphNodeTypeMemAlloc) continue;
    const std::uint64_t address = node.task.steps.front().to.address;
    if (!state.resources.has(Resource::device_memory, address)) continue;
    require((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0,
            "The memory that this graph allocated in its last launch has not been freed.");
    disown_device_memory(state, address);
    before = {state.device.enqueue({.type = Work::Type::release, .to = {address}}, before)};
  }
}

// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare_graphs(const CUgraph_st& old, const CUgraph_st& fresh) {
  if (old.nodes.size() != fresh.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::map<NodeNumber, NodeNumber> partner;
  auto next = old.nodes.begin();
  for (const auto& [number, node] : fresh.nodes) partner[number] = next++->first;
  for (const auto& [number, node] : fresh.nodes) {
    const Node& before = old.nodes.at(partner[number]);
    Tickets after;
    for (const NodeNumber earlier : node.after) after.insert(partner[earlier]);
    if (after != before.after) return {cudaGraphExecUpdateErrorTopologyChanged, handle_of(number)};
    if (node.task.type != before.task.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, handle_of(number)};
    if (!node.task.child) continue;
    const cudaGraphExecUpdateResultInfo inner =
        compare_graphs(*before.task.child, *node.task.child);
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {cudaGraphExecUpdateSuccess};
}

void take_tasks(CUgraph_st& old, const CUgraph_st& fresh) {
  auto next = old.nodes.begin();
  for (const auto& [number, node] : fresh.nodes) {
    Task& task = next++->second.task;
    if (task.child) {
      take_tasks(*task.child, *node.task.child);
    } else {
      task = node.task;
    }
  }
}

Node& switchable_node(const Runtime& state, cudaGraphExec_t executable, cudaGraphNode_t handle) {
  Node& node = node_in(state, executable, handle);
  require(node.task.type <= cudaGraphNodeTypeMemset,
          "Only kernel, memcpy and memset nodes can be switched off.");
  return node;
}

}  // namespace
}  // namespace histeq::simulator

using namespace histeq::simulator;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph,
                                 unsigned long long flags) {
  return guarded([&](Runtime& state) {
    require(!has_cycle(graph_of(graph)),
            "Some nodes of the graph wait for each other in a circle.");
    require((flags & ~kInstantiateFlags) == 0, "The flags are not those of cudaGraphInstantiate.");
    cudaGraphExec_t& executable = result_at(result);
    state.device.note_instantiation();
    executable = new CUgraphExec_st{graph->clone(), flags};
    state.hold(Resource::executable_graph, address_of(executable));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(result, graph, flags);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return guarded(
      [&](Runtime& state) { result_at(flags) = executable_of(state, executable).flags; });
}

// It only makes the first launch quicker.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return guarded([&](Runtime& state) {
    executable_of(state, executable);
    state.stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t handle) {
  return guarded([&](Runtime& state) {
    CUgraphExec_st& executable = executable_of(state, graph);
    CUstream_st& stream = state.stream(handle);
    if (stream.capture) throw Unsupported("launches of graphs during a capture");
    Tickets before = state.frontier(stream);
    before.insert(executable.last_launch.begin(), executable.last_launch.end());
    std::erase_if(
        before, [&](std::size_t ticket) { return !state.device.queue.pending().contains(ticket); });
    free_last_allocations(state, executable, before);
    stream.last = executable.last_launch = enqueue_graph(state, *executable.graph, before);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return guarded([&](Runtime& state) {
    CUgraph_st& old = *executable_of(state, handle).graph;
    if (graph_of(graph).manages_memory()) throw Unsupported("updates of graphs that allocate");
    result_at(info) = compare_graphs(old, *graph);
    require(info->result == cudaGraphExecUpdateSuccess,
            "The new graph must have the same kinds of node, added in the same order and with the "
            "same dependencies. If it has not, instantiate it.",
            cudaErrorGraphExecUpdateFailure);
    take_tasks(old, *graph);
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t graph) {
  return guarded([&](Runtime& state) {
    CUgraph_st* child = node_in(state, executable, node).task.child.get();
    require(child != nullptr, "That node is not a child graph.");
    require(compare_graphs(*child, graph_of(graph)).result == cudaGraphExecUpdateSuccess,
            "The new graph must have the same nodes and dependencies as the old one.");
    take_tasks(*child, *graph);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return guarded([&](Runtime& state) {
    switchable_node(state, executable, node).is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return guarded([&](Runtime& state) {
    result_at(is_enabled) = switchable_node(state, executable, node).is_enabled ? 1 : 0;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
  return guarded([&](Runtime& state) {
    const std::unique_ptr<CUgraphExec_st> executable(&executable_of(state, handle));
    state.resources.remove(Resource::executable_graph, address_of(handle));
  });
}
