def senses_by_place(tags):
    return {(tag["doc_key"], tag["start"]): tag["sense"] for tag in tags}
