// Draws the graph downwards. From left to right, a path of twenty rules fits a screen only in unreadable letters.
angular.module("dbt").run(["graph", (service) => {
  service.graph.style.push(
    { selector: "node.horizontal", style: { padding: "6px", "font-weight": 400, ghost: "no" } },
    {
      selector: "edge.horizontal",
      style: {
        "curve-style": "bezier", "source-endpoint": "180deg", "target-endpoint": "0deg",
        "source-distance-from-node": "1px", "target-distance-from-node": "2px",
        "line-color": "#8fc3d2", "target-arrow-color": "#8fc3d2", "arrow-scale": 1, width: 2,
      },
    },
  );
  const downwards = (draw) => (selection) => {
    const drawn = draw(selection);
    Object.assign(service.graph.layout, { rankDir: "TB", rankSep: 32, nodeSep: 20, edgeSep: 10 });
    return drawn;
  };
  const { showFullGraph, updateGraph } = service;
  service.updateGraph = downwards(updateGraph);
  // The home page's button would draw every table at once.
  service.showFullGraph = downwards((name) => showFullGraph(name || "profiles"));
}]);
