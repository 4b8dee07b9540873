#include "common/simulator/runtime/graph.hpp"

#include <algorithm>

#include "common/simulator/runtime/runtime.hpp"

namespace histeq::simulator {
namespace {

constexpr const char* kNoSuchGraph = "That graph was never made, or has been destroyed.";

// Child graphs and those under capture have handles too, which the program does not own.
std::set<CUgraph_st*>& live_graphs() {
  static auto* const graphs = new std::set<CUgraph_st*>;
  return *graphs;
}

cudaGraphNodeType node_type_of(Work::Type type) {
  switch (type) {
    case Work::Type::kernel:
      return cudaGraphNodeTypeKernel;
    case Work::Type::copy:
      return cudaGraphNodeTypeMemcpy;
    case Work::Type::fill:
      return cudaGraphNodeTypeMemset;
    case Work::Type::allocate:
      return cudaGraphNodeTypeMemAlloc;
    case Work::Type::release:
      return cudaGraphNodeTypeMemFree;
    default:
      return cudaGraphNodeTypeHost;
  }
}

}  // namespace

CUgraph_st& graph_of(cudaGraph_t handle) {
  require(live_graphs().contains(handle), kNoSuchGraph);
  return *handle;
}

CUgraph_st& owner_of(cudaGraphNode_t handle) {
  const auto owner = std::ranges::find_if(
      live_graphs(), [&](cudaGraph_t graph) { return graph->nodes.contains(number_of(handle)); });
  require(owner != live_graphs().end(), "That node was never made, or has been destroyed.");
  return **owner;
}

Node& node_of(cudaGraphNode_t handle) { return owner_of(handle).nodes.at(number_of(handle)); }

Tickets numbers_in(const CUgraph_st& graph, const cudaGraphNode_t* nodes, std::size_t count) {
  require(nodes != nullptr || count == 0, "The list of nodes is null, but its length is not 0.");
  Tickets numbers;
  for (cudaGraphNode_t node : std::span(nodes, count)) {
    require(graph.nodes.contains(number_of(node)), "A node in the list is not in this graph.");
    require(numbers.insert(number_of(node)).second, "A node is in the list twice.");
  }
  return numbers;
}

CUgraphExec_st& executable_of(const Runtime& state, cudaGraphExec_t handle) {
  require(state.resources.has(Resource::executable_graph, address_of(handle)), kNoSuchGraph);
  return *handle;
}

Node& node_in(const Runtime& state, cudaGraphExec_t executable, cudaGraphNode_t original) {
  Node* node = executable_of(state, executable).graph->copy_of(number_of(original));
  require(node != nullptr, "That node was not in the graph when it was instantiated.");
  return *node;
}

Task task_of(Work work) {
  Task task{node_type_of(work.type)};
  task.steps.push_back(std::move(work));
  return task;
}

cudaGraph_t hand_out(Runtime& state, std::shared_ptr<CUgraph_st> graph) {
  cudaGraph_t handle = graph.get();
  state.graphs[handle] = std::move(graph);
  state.hold(Resource::graph, address_of(handle));
  return handle;
}

}  // namespace histeq::simulator

using namespace histeq::simulator;

CUgraph_st::CUgraph_st() { live_graphs().insert(this); }
CUgraph_st::~CUgraph_st() { live_graphs().erase(this); }

NodeNumber CUgraph_st::add(Task task, Tickets after) {
  static NodeNumber last = 0;
  nodes[++last] = {std::move(task), std::move(after)};
  return last;
}

std::shared_ptr<CUgraph_st> CUgraph_st::clone() const {
  auto copy = std::make_shared<CUgraph_st>();
  std::map<NodeNumber, NodeNumber> renumbered;
  for (const auto& [number, node] : nodes) renumbered[number] = copy->add(node.task, {});
  for (const auto& [number, node] : nodes) {
    Node& twin = copy->nodes.at(renumbered.at(number));
    twin.original = number;
    for (const NodeNumber earlier : node.after) twin.after.insert(renumbered.at(earlier));
    if (node.task.child) twin.task.child = node.task.child->clone();
  }
  return copy;
}

std::vector<NodeNumber> CUgraph_st::order() const {
  std::map<NodeNumber, std::size_t> awaited;
  std::map<NodeNumber, std::vector<NodeNumber>> dependents;
  Tickets ready;
  for (const auto& [number, node] : nodes) {
    awaited[number] = node.after.size();
    if (node.after.empty()) ready.insert(number);
    for (const NodeNumber earlier : node.after) dependents[earlier].push_back(number);
  }
  std::vector<NodeNumber> ordered;
  while (!ready.empty()) {
    ordered.push_back(ready.extract(ready.begin()).value());
    for (const NodeNumber later : dependents[ordered.back()]) {
      if (--awaited[later] == 0) ready.insert(later);
    }
  }
  return ordered;
}

Node* CUgraph_st::copy_of(NodeNumber original) {
  for (auto& [number, node] : nodes) {
    if (original != 0 && node.original == original) return &node;
    if (Node* inner = node.task.child ? node.task.child->copy_of(original) : nullptr) return inner;
  }
  return nullptr;
}

bool CUgraph_st::manages_memory() const {
  return std::ranges::any_of(nodes, [](const auto& entry) {
    const cudaGraphNodeType type = entry.second.task.type;
    return type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree;
  });
}
