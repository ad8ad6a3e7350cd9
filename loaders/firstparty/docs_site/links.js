// In any description, the `name` of a rule or a seed links to its page.
angular.module("dbt").run(["marked", "project", (marked, project) => {
  const { renderer } = marked.defaults, { codespan } = renderer;
  renderer.codespan = (name) => {
    const node = project.node(`model.firstparty.${name}`) ?? project.node(`seed.firstparty.${name}`);
    const isLinked = node?.resource_type === "seed" || node?.fqn[1] === "rules";
    return isLinked ? `<a href="#!/${node.resource_type}/${node.unique_id}">${name}</a>` : codespan(name);
  };
}]);
