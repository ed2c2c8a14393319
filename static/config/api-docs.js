const domNode = document.getElementById("api");

// With no validator, the page calls no host but this one.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, docExpansion: "none", tagsSorter: "alpha" });
