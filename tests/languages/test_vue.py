from tests.languages.annotated import CALLS, check, outline


def test_script_blocks_keep_their_lines():
    source = """
        <template>
          <p title="订单">function no() {}</p>
        </template>
        <!--
        <script>function old() {}</script>
        -->
        <script lang="ts">
        export interface Props { id: number }
        </script>
        <script setup lang="ts" generic="T extends Array<string>">
        // Saves.
        function save(props: Props): void {
        }
        </script>
        <style>a { color: red }</style>
    """
    assert outline("a.vue", source) == ["interface Props 8/8/8/8", "function save 11/12/12/13"]


def test_imports_lead_to_and_from_components(project):
    files = {
        "api.ts": "export function load() {}\n",
        "Cart.vue": """
            <script setup>
            import { load } from './api' // => import api.ts::, import api.ts::load
            load() // => api.ts::load
            </script>
        """,
        "Old.vue": """
            <script>
            export function helper() {}
            </script>
        """,
        "Empty.vue": '<template><p/></template>\n<script src="./api.ts" />\n',
        "main.ts": """
            import Cart from './Cart.vue' // => import Cart.vue::
            import { helper } from './Old.vue' // => import Old.vue::, import Old.vue::helper
            helper() // => Old.vue::helper
        """,
    }
    check(project, files, (*CALLS, "import"))
