<abi-corpus version='2.1' soname='libstackreel.so.1'>
  <elf-function-symbols>
    <elf-symbol name='reel_collector_destroy' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_convert' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_fail' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_filter_options' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_frame_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_function_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_input_format' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_label_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_metric_seconds' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_mode_name' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_output_format' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_pair_value' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_parse_duration' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_close' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_flags' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_info' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_next' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open_many' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open_memory' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_prefer_times' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_statistic' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_replay' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_run' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_sink_printf' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_sink_write' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_stack_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_string_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_tee' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_thread_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_version' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_walk' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_add' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_add_named' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_close' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_collector' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_flush' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_frame' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_function' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_label' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open_callback' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open_fd' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_recycle' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_stack' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_string' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_thread' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='formats.c' language='LANG_C11'>
    <class-decl name='reel_format' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='description' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='create' type-id='type-id-4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='extensions' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='settings' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_option' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-9' visibility='default' id='type-id-10'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='argument' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='help' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_outcome' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-11' visibility='default' id='type-id-12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kept_samples' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_output_context' size-in-bits='704' is-struct='yes' naming-typedef-id='type-id-13' visibility='default' id='type-id-14'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='format' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sink' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='settings' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='input_name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='baseline_name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reader' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='filters' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='outcome' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='warn' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='max_memory' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_format' type-id='type-id-1' id='type-id-21'/>
    <typedef-decl name='reel_option' type-id='type-id-10' id='type-id-9'/>
    <typedef-decl name='reel_outcome' type-id='type-id-12' id='type-id-11'/>
    <typedef-decl name='reel_output_context' type-id='type-id-14' id='type-id-13'/>
    <pointer-type-def type-id='type-id-22' size-in-bits='64' id='type-id-4'/>
    <qualified-type-def type-id='type-id-21' const='yes' id='type-id-23'/>
    <pointer-type-def type-id='type-id-23' size-in-bits='64' id='type-id-15'/>
    <qualified-type-def type-id='type-id-9' const='yes' id='type-id-24'/>
    <pointer-type-def type-id='type-id-24' size-in-bits='64' id='type-id-6'/>
    <qualified-type-def type-id='type-id-13' const='yes' id='type-id-25'/>
    <pointer-type-def type-id='type-id-25' size-in-bits='64' id='type-id-26'/>
    <pointer-type-def type-id='type-id-11' size-in-bits='64' id='type-id-19'/>
    <class-decl name='reel_reader' size-in-bits='27712' is-struct='yes' visibility='default' id='type-id-27'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='options' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='paths' type-id='type-id-29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='inputs' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='current' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='part_started' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1288'>
        <var-decl name='is_merged' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='metadata' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9024'>
        <var-decl name='adapter' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='18304'>
        <var-decl name='statistics' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24512'>
        <var-decl name='progress' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24704'>
        <var-decl name='bytes_before' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24768'>
        <var-decl name='needs' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24832'>
        <var-decl name='from_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24896'>
        <var-decl name='to_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24960'>
        <var-decl name='magnitudes' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27008'>
        <var-decl name='kept_table_bytes' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27072'>
        <var-decl name='batch' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27648'>
        <var-decl name='flags' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27680'>
        <var-decl name='failed' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-40'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-41'/>
    <function-decl name='reel_output_format' mangled-name='reel_output_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_output_format@@STACKREEL_1.0'>
      <parameter type-id='type-id-2' name='index'/>
      <return type-id='type-id-15'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-22'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-43'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-44'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-45'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-46'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-47'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-48'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-46'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-50'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-48'/>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-46'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-51'>
      <parameter type-id='type-id-8'/>
      <return type-id='type-id-52'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-53'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-3'/>
      <return type-id='type-id-52'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='job.c' language='LANG_C11'>
    <class-decl name='reel_job' size-in-bits='576' is-struct='yes' naming-typedef-id='type-id-54' visibility='default' id='type-id-55'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='inputs' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='baseline' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reader' type-id='type-id-56' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='filters' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='type-id-57' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='collectors' type-id='type-id-58' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='settings' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='plugins' type-id='type-id-5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_output' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-59' visibility='default' id='type-id-60'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_job' type-id='type-id-55' id='type-id-54'/>
    <typedef-decl name='reel_output' type-id='type-id-60' id='type-id-59'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-61'/>
    <pointer-type-def type-id='type-id-61' size-in-bits='64' id='type-id-58'/>
    <qualified-type-def type-id='type-id-54' const='yes' id='type-id-62'/>
    <pointer-type-def type-id='type-id-62' size-in-bits='64' id='type-id-63'/>
    <qualified-type-def type-id='type-id-59' const='yes' id='type-id-64'/>
    <pointer-type-def type-id='type-id-64' size-in-bits='64' id='type-id-57'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-65'/>
    <function-decl name='reel_run' mangled-name='reel_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_run@@STACKREEL_1.0'>
      <parameter type-id='type-id-63' name='job'/>
      <parameter type-id='type-id-19' name='outcome'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_convert' mangled-name='reel_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_convert@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-3' name='output'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter type-id='type-id-56' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-66'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-67'/>
      <return type-id='type-id-31'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='tee.c' language='LANG_C11'>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-68'/>
    <function-decl name='reel_tee' mangled-name='reel_tee' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_tee@@STACKREEL_1.0'>
      <parameter type-id='type-id-58' name='collectors'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-43'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='rules.c' language='LANG_C11'>
    <function-decl name='reel_filter_options' mangled-name='reel_filter_options' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_filter_options@@STACKREEL_1.0'>
      <return type-id='type-id-6'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-69'/>
    <array-type-def dimensions='1' type-id='type-id-69' size-in-bits='8192' id='type-id-70'>
      <subrange length='1024' type-id='type-id-71' id='type-id-72'/>
    </array-type-def>
    <enum-decl name='reel_status' naming-typedef-id='type-id-46' id='type-id-73'>
      <underlying-type type-id='type-id-74'/>
      <enumerator name='REEL_OK' value='0'/>
      <enumerator name='REEL_ERROR_IO' value='1'/>
      <enumerator name='REEL_ERROR_MEMORY' value='2'/>
      <enumerator name='REEL_ERROR_ARGUMENT' value='3'/>
      <enumerator name='REEL_ERROR_FORMAT' value='4'/>
      <enumerator name='REEL_ERROR_DAMAGED' value='5'/>
      <enumerator name='REEL_ERROR_NEWER' value='6'/>
      <enumerator name='REEL_ERROR_LIMIT' value='7'/>
      <enumerator name='REEL_ERROR_UNSUPPORTED' value='8'/>
      <enumerator name='REEL_ERROR_CANCELLED' value='9'/>
      <enumerator name='REEL_ERROR_COLLECTOR' value='10'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-75'/>
    <class-decl name='reel_error' size-in-bits='8384' is-struct='yes' naming-typedef-id='type-id-76' visibility='default' id='type-id-77'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='system_errno' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='line' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='message' type-id='type-id-70' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint64_t' type-id='type-id-71' id='type-id-78'/>
    <typedef-decl name='reel_error' type-id='type-id-77' id='type-id-76'/>
    <typedef-decl name='reel_status' type-id='type-id-73' id='type-id-46'/>
    <typedef-decl name='uint64_t' type-id='type-id-78' id='type-id-7'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-74'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-71'/>
    <qualified-type-def type-id='type-id-69' const='yes' id='type-id-79'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-3'/>
    <pointer-type-def type-id='type-id-76' size-in-bits='64' id='type-id-42'/>
    <type-decl name='variadic parameter type' id='type-id-80'/>
    <function-decl name='reel_fail' mangled-name='reel_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_fail@@STACKREEL_1.0'>
      <parameter type-id='type-id-42' name='error'/>
      <parameter type-id='type-id-46' name='code'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_version' mangled-name='reel_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_version@@STACKREEL_1.0'>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='text.c' language='LANG_C11'>
    <type-decl name='long int' size-in-bits='64' id='type-id-81'/>
    <class-decl name='reel_pair' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-82' visibility='default' id='type-id-83'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='key' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-81' id='type-id-84'/>
    <typedef-decl name='int64_t' type-id='type-id-84' id='type-id-36'/>
    <typedef-decl name='reel_pair' type-id='type-id-83' id='type-id-82'/>
    <qualified-type-def type-id='type-id-82' const='yes' id='type-id-85'/>
    <pointer-type-def type-id='type-id-85' size-in-bits='64' id='type-id-17'/>
    <pointer-type-def type-id='type-id-36' size-in-bits='64' id='type-id-86'/>
    <function-decl name='reel_parse_duration' mangled-name='reel_parse_duration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_parse_duration@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='text'/>
      <parameter type-id='type-id-86' name='nanoseconds'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_pair_value' mangled-name='reel_pair_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_pair_value@@STACKREEL_1.0'>
      <parameter type-id='type-id-17' name='pairs'/>
      <parameter type-id='type-id-3' name='key'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sink.c' language='LANG_C11'>
    <typedef-decl name='reel_sink' type-id='type-id-87' id='type-id-88'/>
    <typedef-decl name='size_t' type-id='type-id-71' id='type-id-2'/>
    <pointer-type-def type-id='type-id-88' size-in-bits='64' id='type-id-16'/>
    <pointer-type-def type-id='type-id-52' size-in-bits='64' id='type-id-8'/>
    <type-decl name='void' id='type-id-52'/>
    <class-decl name='reel_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-87'/>
    <function-decl name='reel_sink_write' mangled-name='reel_sink_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_sink_write@@STACKREEL_1.0'>
      <parameter type-id='type-id-16' name='sink'/>
      <parameter type-id='type-id-8' name='bytes'/>
      <parameter type-id='type-id-2' name='length'/>
      <return type-id='type-id-52'/>
    </function-decl>
    <function-decl name='reel_sink_printf' mangled-name='reel_sink_printf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_sink_printf@@STACKREEL_1.0'>
      <parameter type-id='type-id-16' name='sink'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='type-id-52'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='collector.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='type-id-89'/>
    <class-decl name='reel_batch' size-in-bits='576' is-struct='yes' naming-typedef-id='type-id-38' visibility='default' id='type-id-90'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stacks' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='counts' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weights' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='values' type-id='type-id-93' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='threads' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='states' type-id='type-id-94' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='times' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='labels' type-id='type-id-91' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_collector' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-95' visibility='default' id='type-id-96'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='self' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='needs' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='begin' type-id='type-id-97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='samples' type-id='type-id-98' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='retire' type-id='type-id-99' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='finish' type-id='type-id-97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='destroy' type-id='type-id-100' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_info' size-in-bits='1088' is-struct='yes' naming-typedef-id='type-id-101' visibility='default' id='type-id-102'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='producer' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='known' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mode' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='clock' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='start_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unix_start_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='interval_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='time_resolution_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='duration_seconds' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='attempts_per_second' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='failed_percent' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='missed_percent' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='lost_samples' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='metrics' type-id='type-id-103' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='metric_count' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='992'>
        <var-decl name='metric' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='properties' type-id='type-id-17' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_metric' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-104' visibility='default' id='type-id-105'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='unit' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='decimals' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='type-id-106' id='type-id-107'/>
    <typedef-decl name='__uint8_t' type-id='type-id-108' id='type-id-109'/>
    <typedef-decl name='reel_batch' type-id='type-id-90' id='type-id-38'/>
    <typedef-decl name='reel_collector' type-id='type-id-96' id='type-id-95'/>
    <typedef-decl name='reel_info' type-id='type-id-102' id='type-id-101'/>
    <typedef-decl name='reel_metric' type-id='type-id-105' id='type-id-104'/>
    <typedef-decl name='reel_tables' type-id='type-id-110' id='type-id-111'/>
    <typedef-decl name='uint32_t' type-id='type-id-107' id='type-id-39'/>
    <typedef-decl name='uint8_t' type-id='type-id-109' id='type-id-112'/>
    <type-decl name='unsigned char' size-in-bits='8' id='type-id-108'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-106'/>
    <qualified-type-def type-id='type-id-36' const='yes' id='type-id-113'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-92'/>
    <qualified-type-def type-id='type-id-92' const='yes' id='type-id-114'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-93'/>
    <qualified-type-def type-id='type-id-38' const='yes' id='type-id-115'/>
    <pointer-type-def type-id='type-id-115' size-in-bits='64' id='type-id-49'/>
    <qualified-type-def type-id='type-id-95' const='yes' id='type-id-116'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-43'/>
    <qualified-type-def type-id='type-id-101' const='yes' id='type-id-117'/>
    <pointer-type-def type-id='type-id-117' size-in-bits='64' id='type-id-45'/>
    <qualified-type-def type-id='type-id-104' const='yes' id='type-id-118'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-103'/>
    <qualified-type-def type-id='type-id-111' const='yes' id='type-id-119'/>
    <pointer-type-def type-id='type-id-119' size-in-bits='64' id='type-id-48'/>
    <qualified-type-def type-id='type-id-39' const='yes' id='type-id-120'/>
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-91'/>
    <qualified-type-def type-id='type-id-112' const='yes' id='type-id-121'/>
    <pointer-type-def type-id='type-id-121' size-in-bits='64' id='type-id-94'/>
    <pointer-type-def type-id='type-id-44' size-in-bits='64' id='type-id-97'/>
    <pointer-type-def type-id='type-id-47' size-in-bits='64' id='type-id-98'/>
    <pointer-type-def type-id='type-id-50' size-in-bits='64' id='type-id-99'/>
    <pointer-type-def type-id='type-id-51' size-in-bits='64' id='type-id-100'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-110'/>
    <function-decl name='reel_collector_destroy' mangled-name='reel_collector_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_collector_destroy@@STACKREEL_1.0'>
      <parameter type-id='type-id-43' name='collector'/>
      <return type-id='type-id-52'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='metadata.c' language='LANG_C11'>
    <function-decl name='reel_metric_seconds' mangled-name='reel_metric_seconds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_metric_seconds@@STACKREEL_1.0'>
      <parameter type-id='type-id-45' name='info'/>
      <parameter type-id='type-id-39' name='metric'/>
      <return type-id='type-id-89'/>
    </function-decl>
    <function-decl name='reel_mode_name' mangled-name='reel_mode_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_mode_name@@STACKREEL_1.0'>
      <parameter type-id='type-id-39' name='mode'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tables.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='type-id-31'/>
    <class-decl name='reel_frame' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-122' visibility='default' id='type-id-123'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='address' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='function' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='spelling' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='line' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='end_line' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='column' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='end_column' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='opcode' type-id='type-id-125' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='304'>
        <var-decl name='kind' type-id='type-id-112' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='312'>
        <var-decl name='flags' type-id='type-id-112' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_function' size-in-bits='160' is-struct='yes' naming-typedef-id='type-id-126' visibility='default' id='type-id-127'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='file' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='module' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='symbol' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_line' type-id='type-id-124' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_label' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-128' visibility='default' id='type-id-129'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rest' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='key' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='text' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='unit' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_site' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-130' visibility='default' id='type-id-131'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-132' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='type-id-132' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='module' type-id='type-id-132' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='address' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='line' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='kind' type-id='type-id-112' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_stack' size-in-bits='96' is-struct='yes' naming-typedef-id='type-id-133' visibility='default' id='type-id-134'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='parent' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='frame' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='depth' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_string' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-132' visibility='default' id='type-id-135'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_thread' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-136' visibility='default' id='type-id-137'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tid' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pid' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='interpreter' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='spelling' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='origin' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='flags' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-75' id='type-id-138'/>
    <typedef-decl name='__uint16_t' type-id='type-id-139' id='type-id-140'/>
    <typedef-decl name='int32_t' type-id='type-id-138' id='type-id-124'/>
    <typedef-decl name='reel_frame' type-id='type-id-123' id='type-id-122'/>
    <typedef-decl name='reel_function' type-id='type-id-127' id='type-id-126'/>
    <typedef-decl name='reel_label' type-id='type-id-129' id='type-id-128'/>
    <typedef-decl name='reel_site' type-id='type-id-131' id='type-id-130'/>
    <typedef-decl name='reel_stack' type-id='type-id-134' id='type-id-133'/>
    <typedef-decl name='reel_string' type-id='type-id-135' id='type-id-132'/>
    <typedef-decl name='reel_thread' type-id='type-id-137' id='type-id-136'/>
    <typedef-decl name='uint16_t' type-id='type-id-140' id='type-id-125'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-139'/>
    <qualified-type-def type-id='type-id-122' const='yes' id='type-id-141'/>
    <pointer-type-def type-id='type-id-141' size-in-bits='64' id='type-id-142'/>
    <qualified-type-def type-id='type-id-126' const='yes' id='type-id-143'/>
    <pointer-type-def type-id='type-id-143' size-in-bits='64' id='type-id-144'/>
    <qualified-type-def type-id='type-id-128' const='yes' id='type-id-145'/>
    <pointer-type-def type-id='type-id-145' size-in-bits='64' id='type-id-146'/>
    <qualified-type-def type-id='type-id-133' const='yes' id='type-id-147'/>
    <pointer-type-def type-id='type-id-147' size-in-bits='64' id='type-id-148'/>
    <qualified-type-def type-id='type-id-136' const='yes' id='type-id-149'/>
    <pointer-type-def type-id='type-id-149' size-in-bits='64' id='type-id-150'/>
    <pointer-type-def type-id='type-id-130' size-in-bits='64' id='type-id-151'/>
    <pointer-type-def type-id='type-id-39' size-in-bits='64' id='type-id-152'/>
    <function-decl name='reel_string_at' mangled-name='reel_string_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_string_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-132'/>
    </function-decl>
    <function-decl name='reel_function_at' mangled-name='reel_function_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_function_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-144'/>
    </function-decl>
    <function-decl name='reel_frame_at' mangled-name='reel_frame_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_frame_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-142'/>
    </function-decl>
    <function-decl name='reel_stack_at' mangled-name='reel_stack_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_stack_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-148'/>
    </function-decl>
    <function-decl name='reel_thread_at' mangled-name='reel_thread_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_thread_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-150'/>
    </function-decl>
    <function-decl name='reel_label_at' mangled-name='reel_label_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_label_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-39' name='id'/>
      <return type-id='type-id-146'/>
    </function-decl>
    <function-decl name='reel_walk' mangled-name='reel_walk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_walk@@STACKREEL_1.0'>
      <parameter type-id='type-id-48' name='tables'/>
      <parameter type-id='type-id-152' name='stack'/>
      <parameter type-id='type-id-151' name='site'/>
      <return type-id='type-id-31'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='formats.c' language='LANG_C11'>
    <function-decl name='reel_input_format' mangled-name='reel_input_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_input_format@@STACKREEL_1.0'>
      <parameter type-id='type-id-2' name='index'/>
      <return type-id='type-id-17'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='open.c' language='LANG_C11'>
    <class-decl name='reel_progress' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-35' visibility='default' id='type-id-153'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='samples' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='total_bytes' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_reader' size-in-bits='27712' is-struct='yes' visibility='default' id='type-id-27'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='options' type-id='type-id-28' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='paths' type-id='type-id-29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='inputs' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='current' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='part_started' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1288'>
        <var-decl name='is_merged' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='metadata' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='9024'>
        <var-decl name='adapter' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='18304'>
        <var-decl name='statistics' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24512'>
        <var-decl name='progress' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24704'>
        <var-decl name='bytes_before' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24768'>
        <var-decl name='needs' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24832'>
        <var-decl name='from_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24896'>
        <var-decl name='to_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='24960'>
        <var-decl name='magnitudes' type-id='type-id-37' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27008'>
        <var-decl name='kept_table_bytes' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27072'>
        <var-decl name='batch' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27648'>
        <var-decl name='flags' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='27680'>
        <var-decl name='failed' type-id='type-id-31' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_reader_input' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-154' visibility='default' id='type-id-155'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='source' type-id='type-id-156' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_reader_options' size-in-bits='832' is-struct='yes' naming-typedef-id='type-id-28' visibility='default' id='type-id-157'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='metric' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='event' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='symbols' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='warn' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress' type-id='type-id-158' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='interval_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='max_memory' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='table_bytes' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='threads' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='192' is-struct='yes' is-anonymous='yes' visibility='default' id='type-id-30'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='items' type-id='type-id-159' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='capacity' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_adapter' type-id='type-id-160' id='type-id-33'/>
    <typedef-decl name='reel_metadata' type-id='type-id-160' id='type-id-32'/>
    <typedef-decl name='reel_paths' type-id='type-id-160' id='type-id-29'/>
    <typedef-decl name='reel_progress' type-id='type-id-153' id='type-id-35'/>
    <typedef-decl name='reel_progress_fn' type-id='type-id-161' id='type-id-158'/>
    <typedef-decl name='reel_reader' type-id='type-id-27' id='type-id-162'/>
    <typedef-decl name='reel_reader_input' type-id='type-id-155' id='type-id-154'/>
    <typedef-decl name='reel_reader_options' type-id='type-id-157' id='type-id-28'/>
    <typedef-decl name='reel_source' type-id='type-id-163' id='type-id-164'/>
    <typedef-decl name='reel_statistics' type-id='type-id-160' id='type-id-34'/>
    <array-type-def dimensions='1' type-id='type-id-7' size-in-bits='2048' id='type-id-37'>
      <subrange length='32' type-id='type-id-71' id='type-id-165'/>
    </array-type-def>
    <pointer-type-def type-id='type-id-66' size-in-bits='64' id='type-id-161'/>
    <qualified-type-def type-id='type-id-3' const='yes' id='type-id-166'/>
    <pointer-type-def type-id='type-id-166' size-in-bits='64' id='type-id-5'/>
    <qualified-type-def type-id='type-id-35' const='yes' id='type-id-167'/>
    <pointer-type-def type-id='type-id-167' size-in-bits='64' id='type-id-67'/>
    <qualified-type-def type-id='type-id-28' const='yes' id='type-id-168'/>
    <pointer-type-def type-id='type-id-168' size-in-bits='64' id='type-id-56'/>
    <pointer-type-def type-id='type-id-162' size-in-bits='64' id='type-id-169'/>
    <pointer-type-def type-id='type-id-154' size-in-bits='64' id='type-id-159'/>
    <pointer-type-def type-id='type-id-164' size-in-bits='64' id='type-id-156'/>
    <class-decl name='reel_paths' is-struct='yes' naming-typedef-id='type-id-29' visibility='default' is-declaration-only='yes' id='type-id-160'/>
    <class-decl name='reel_source' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-163'/>
    <function-decl name='reel_reader_open' mangled-name='reel_reader_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-56' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-169'/>
    </function-decl>
    <function-decl name='reel_reader_open_many' mangled-name='reel_reader_open_many' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open_many@@STACKREEL_1.0'>
      <parameter type-id='type-id-5' name='paths'/>
      <parameter type-id='type-id-56' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-169'/>
    </function-decl>
    <function-decl name='reel_reader_open_memory' mangled-name='reel_reader_open_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open_memory@@STACKREEL_1.0'>
      <parameter type-id='type-id-8' name='bytes'/>
      <parameter type-id='type-id-2' name='length'/>
      <parameter type-id='type-id-56' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-169'/>
    </function-decl>
    <function-decl name='reel_reader_close' mangled-name='reel_reader_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_close@@STACKREEL_1.0'>
      <parameter type-id='type-id-169' name='reader'/>
      <return type-id='type-id-52'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='pull.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-49' size-in-bits='64' id='type-id-170'/>
    <qualified-type-def type-id='type-id-162' const='yes' id='type-id-171'/>
    <pointer-type-def type-id='type-id-171' size-in-bits='64' id='type-id-18'/>
    <pointer-type-def type-id='type-id-48' size-in-bits='64' id='type-id-172'/>
    <pointer-type-def type-id='type-id-7' size-in-bits='64' id='type-id-173'/>
    <function-decl name='reel_reader_next' mangled-name='reel_reader_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_next@@STACKREEL_1.0'>
      <parameter type-id='type-id-169' name='reader'/>
      <parameter type-id='type-id-7' name='needs'/>
      <parameter type-id='type-id-172' name='tables'/>
      <parameter type-id='type-id-170' name='batch'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_replay' mangled-name='reel_replay' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_replay@@STACKREEL_1.0'>
      <parameter type-id='type-id-169' name='reader'/>
      <parameter type-id='type-id-43' name='collector'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_reader_info' mangled-name='reel_reader_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_info@@STACKREEL_1.0'>
      <parameter type-id='type-id-18' name='reader'/>
      <return type-id='type-id-45'/>
    </function-decl>
    <function-decl name='reel_reader_prefer_times' mangled-name='reel_reader_prefer_times' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_prefer_times@@STACKREEL_1.0'>
      <parameter type-id='type-id-169' name='reader'/>
      <parameter type-id='type-id-36' name='from_ns'/>
      <parameter type-id='type-id-36' name='to_ns'/>
      <return type-id='type-id-52'/>
    </function-decl>
    <function-decl name='reel_reader_flags' mangled-name='reel_reader_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_flags@@STACKREEL_1.0'>
      <parameter type-id='type-id-18' name='reader'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_reader_statistic' mangled-name='reel_reader_statistic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_statistic@@STACKREEL_1.0'>
      <parameter type-id='type-id-18' name='reader'/>
      <parameter type-id='type-id-2' name='index'/>
      <parameter type-id='type-id-173' name='value'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='writer.c' language='LANG_C11'>
    <class-decl name='reel_sample' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-174' visibility='default' id='type-id-175'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='time_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='values' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stack' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='thread' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='labels' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='state' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_writer_options' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-176' visibility='default' id='type-id-177'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='info' type-id='type-id-45' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='warn' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='level' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='time_resolution_ns' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='chunk_rows' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='segment_rows' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_sample' type-id='type-id-175' id='type-id-174'/>
    <typedef-decl name='reel_warn_fn' type-id='type-id-178' id='type-id-20'/>
    <typedef-decl name='reel_write_fn' type-id='type-id-179' id='type-id-180'/>
    <typedef-decl name='reel_writer' type-id='type-id-181' id='type-id-182'/>
    <typedef-decl name='reel_writer_options' type-id='type-id-177' id='type-id-176'/>
    <qualified-type-def type-id='type-id-174' const='yes' id='type-id-183'/>
    <pointer-type-def type-id='type-id-183' size-in-bits='64' id='type-id-184'/>
    <qualified-type-def type-id='type-id-130' const='yes' id='type-id-185'/>
    <pointer-type-def type-id='type-id-185' size-in-bits='64' id='type-id-186'/>
    <qualified-type-def type-id='type-id-176' const='yes' id='type-id-187'/>
    <pointer-type-def type-id='type-id-187' size-in-bits='64' id='type-id-188'/>
    <pointer-type-def type-id='type-id-189' size-in-bits='64' id='type-id-179'/>
    <pointer-type-def type-id='type-id-182' size-in-bits='64' id='type-id-190'/>
    <pointer-type-def type-id='type-id-53' size-in-bits='64' id='type-id-178'/>
    <class-decl name='reel_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-181'/>
    <function-decl name='reel_writer_flush' mangled-name='reel_writer_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_flush@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_writer_string' mangled-name='reel_writer_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_string@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-132' name='text'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_function' mangled-name='reel_writer_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_function@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-144' name='function'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_frame' mangled-name='reel_writer_frame' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_frame@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-142' name='frame'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_stack' mangled-name='reel_writer_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_stack@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-39' name='parent'/>
      <parameter type-id='type-id-39' name='frame'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_thread' mangled-name='reel_writer_thread' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_thread@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-150' name='thread'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_label' mangled-name='reel_writer_label' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_label@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-146' name='label'/>
      <return type-id='type-id-39'/>
    </function-decl>
    <function-decl name='reel_writer_recycle' mangled-name='reel_writer_recycle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_recycle@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <return type-id='type-id-31'/>
    </function-decl>
    <function-decl name='reel_writer_add' mangled-name='reel_writer_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_add@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-184' name='sample'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_writer_add_named' mangled-name='reel_writer_add_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_add_named@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-184' name='sample'/>
      <parameter type-id='type-id-186' name='sites'/>
      <parameter type-id='type-id-2' name='depth'/>
      <parameter type-id='type-id-39' name='pid'/>
      <parameter type-id='type-id-7' name='tid'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_writer_collector' mangled-name='reel_writer_collector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_collector@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <return type-id='type-id-43'/>
    </function-decl>
    <function-decl name='reel_writer_close' mangled-name='reel_writer_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_close@@STACKREEL_1.0'>
      <parameter type-id='type-id-190' name='writer'/>
      <parameter type-id='type-id-45' name='info'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-46'/>
    </function-decl>
    <function-decl name='reel_writer_open' mangled-name='reel_writer_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-188' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-190'/>
    </function-decl>
    <function-decl name='reel_writer_open_fd' mangled-name='reel_writer_open_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open_fd@@STACKREEL_1.0'>
      <parameter type-id='type-id-75' name='fd'/>
      <parameter type-id='type-id-188' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-190'/>
    </function-decl>
    <function-decl name='reel_writer_open_callback' mangled-name='reel_writer_open_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open_callback@@STACKREEL_1.0'>
      <parameter type-id='type-id-180' name='write'/>
      <parameter type-id='type-id-8' name='user'/>
      <parameter type-id='type-id-188' name='options'/>
      <parameter type-id='type-id-42' name='error'/>
      <return type-id='type-id-190'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-189'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-2'/>
      <return type-id='type-id-75'/>
    </function-type>
  </abi-instr>
</abi-corpus>
