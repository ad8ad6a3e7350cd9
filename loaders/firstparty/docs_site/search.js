// Puts first the pages that say what the word means, and quotes them. dbt's own list quotes SQL instead, and takes the
// names of columns, which come from customers' files, for HTML.
angular.module("dbt").decorator("docsSearchDirective", ["$delegate", ([directive]) => {
  const template = `
    <div class="app-scroll"><div class="app-frame app-pad results">
      <p ng-if="!found.length">Nothing has these words.</p>
      <div class="result search-result" ng-repeat="one in found track by one.node.unique_id" ng-click="leave($event)">
        <h4>
          <a ng-href="#!/{{ one.node.resource_type }}/{{ one.node.unique_id }}">{{ one.node.label || one.node.name }}</a>
          <small>{{ one.node.original_file_path }}</small>
        </h4>
        <div class="text-dark" ng-repeat="meaning in one.meanings track by $index" marked="meaning"></div>
        <div marked="one.summary"></div>
        <p ng-if="one.columns.length">Columns: {{ one.columns.join(", ") }}</p>
      </div>
    </div></div>`;
  const folders = ["models/marts/", "models/audit/", "models/rules/"];

  // A meaning is the description of a column of that name, or a list item such as "- `word`: ..." in the page's own.
  function judge(node, query) {
    const word = query.split(".").pop().replace(/\s+/g, "_"); // also of `lines.quantity` and "txn price"
    const text = node.description ?? "", columns = Object.values(node.columns ?? {});
    const meanings = [
      ...columns.filter((one) => one.name?.toLowerCase() === word && one.description)
        .map((one) => `\`${word}\`: ${one.description}`),
      ...text.split(/^- /m).slice(1).map((item) => item.split("\n\n")[0])
        .filter((item) => item.split("`:")[0].concat("`").includes(`\`${word}\``)),
    ];
    const named = columns.map((one) => one.name ?? "")
      .filter((name) => word && name.toLowerCase().replace(/\s+/g, "_").includes(word));
    const signs = [
      node.name === word, meanings.length, node.name.includes(word), named.length, text.toLowerCase().includes(word),
      node.raw_code?.toLowerCase().includes(word), true,
    ];
    const folder = folders.findIndex((one) => node.original_file_path.replaceAll("\\", "/").startsWith(one));
    const rank = signs.findIndex(Boolean) * 10 + (folder < 0 ? folders.length : folder);
    return { node, meanings, rank, summary: text.split("\n\n")[0], columns: meanings.length ? [] : named };
  }

  function link(scope) {
    scope.leave = (click) => click.target.closest("a") && scope.onSelect();
    // dbt sets `results` when the project has loaded, and again for each query.
    scope.$watch("results", (results = []) => {
      scope.found = results.map((one) => judge(one.model, scope.query.trim().toLowerCase()))
        .sort((one, other) => one.rank - other.rank || other.meanings.join().length - one.meanings.join().length);
    });
  }

  return [{ ...directive, template, templateUrl: undefined, compile: () => link }];
}]);
