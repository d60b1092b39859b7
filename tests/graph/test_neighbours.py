def test_callees_go_on_from_an_interface_to_its_implementations(project):
    project.write(
        {
            "Pricer.java": "interface Pricer { int total(); }",
            "Flat.java": "class Flat implements Pricer { public int total() { Tax.rate(); } void own() {} }",
            "Odd.java": "class Odd extends Flat { void own() {} }",
            "Tax.java": "class Tax { static void rate() {} }",
            "Shop.java": "class Shop { void sell(Pricer p, Flat f) { p.total(); f.own(); } }",
        }
    )

    def reached(symbol, depth):
        edges = project.json("callees", symbol, "--depth", depth)["edges"]
        return {(edge["from"].partition("::")[2], edge["to"].partition("::")[2]) for edge in edges}

    first = {("Shop.sell", "Pricer.total"), ("Shop.sell", "Flat.own"), ("Flat.total", "Pricer.total")}
    assert reached("Shop.sell", "1") == first
    assert reached("Shop.sell", "2") == first | {("Flat.total", "Tax.rate")}
    assert reached("Pricer.total", "1") == {("Flat.total", "Pricer.total")}
